@import static heddle.report.Spelling.printable
@import heddle.api.LoopResult
@import heddle.report.*
@import heddle.report.html.*
@param Entry entry
@param Listing listing
!{LoopResult loop = entry.loop();}
!{var advice = entry.refusal().flatMap(LoopResult.Reason::advice);}
<details id="${Markup.loopId(entry)}" class="loop ${Spelling.of(loop.verdict())}" open="${loop.action() != LoopResult.Action.ENCLOSED}">
<summary>
<span class="badge">${Spelling.of(loop.verdict())}</span>
<span>@template.prose(Remark.summary(loop))</span>
<span class="quiet">@if(entry.share().isPresent())<b>${Figures.percent(entry.share().get())}</b> of the run · @endif${printable(loop.function())}, line ${loop.line()}</span>
</summary>
<dl>
@if(!loop.places().isEmpty())
<dt>${loop.verdict() == LoopResult.Verdict.SERIAL ? "Witness" : "Obstacle"}</dt>
<dd class="list">
@for(LoopResult.Place place : loop.places())
<a href="#${Markup.lineId(entry.fileIndex(), place.line())}"><code>${listing.textOf(place)}</code> on line ${place.line()}</a>
@endfor
</dd>
@endif
@for(String note : loop.notes())
@if(!note.equals(advice.orElse("")))
<dt>Note</dt><dd>@template.prose(note)</dd>
@endif
@endfor
@if(advice.isPresent())
<dt>To unblock</dt><dd>@template.prose(advice.get())</dd>
@endif
@for(String fact : loop.assumed())
<dt>Assumed</dt><dd>@template.prose(fact)</dd>
@endfor
@if(!loop.conditions().isEmpty())
<dt>Conditions</dt><dd class="list">@for(String condition : loop.conditions())<code>${printable(condition)}</code> @endfor</dd>
@endif
@if(entry.guard().isPresent())
<dt>Guard</dt><dd>${Figures.of(entry.guard().get())}</dd>
@endif
@if(!loop.clauses().isEmpty())
<dt>Clauses</dt><dd class="list">@for(String clause : loop.clauses())<code>${printable(clause)}</code> @endfor</dd>
@endif
@if(!loop.bounds().isEmpty())
<dt>Bounds</dt><dd class="list">@for(LoopResult.Bounds bounds : loop.bounds())<span>${Remark.use(bounds)} <code>${printable(bounds.range().orElse(bounds.name()))}</code>${bounds.range().isEmpty() ? ", with no known bounds" : ""}</span> @endfor</dd>
@endif
@if(!loop.transfers().isEmpty())
<dt>Bytes moved</dt><dd>@for(LoopResult.Transfer transfer : loop.transfers())<div><code>${printable(transfer.bytes())}</code> for <code>${printable(transfer.data())}</code>, ${Remark.describe(transfer.direction())}</div>@endfor</dd>
@endif
</dl>
</details>
