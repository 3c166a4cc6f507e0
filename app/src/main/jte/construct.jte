@import heddle.api.ConstructResult
@import heddle.api.LoopResult
@import heddle.report.*
@import heddle.report.html.*
@param Checked checked
@param Listing listing
!{ConstructResult construct = checked.construct();}
<details id="${Markup.constructId(checked)}" class="loop ${Spelling.of(construct.verdict())}" open>
<summary>
<span class="badge">${Spelling.of(construct.verdict())}</span>
<span>@template.prose(Diagnostic.summary(construct))</span>
<span class="quiet">line ${construct.line()}</span>
</summary>
@for(ConstructResult.Finding finding : construct.findings())
<dl>
<dt>Fault</dt><dd>@template.prose(finding.message()) <span class="quiet">${Spelling.printable(finding.code())}</span></dd>
@if(!finding.places().isEmpty())
<dt>Places</dt>
<dd class="list">
@for(LoopResult.Place place : finding.places())
<a href="#${Markup.lineId(checked.fileIndex(), place.line())}"><code>${listing.textOf(place)}</code> on line ${place.line()}</a>
@endfor
</dd>
@endif
@if(finding.witness().isPresent())
<dt>Witness</dt><dd>@template.prose(finding.witness().get())</dd>
@endif
@if(finding.fix().isPresent())
<dt>Fix</dt><dd>@template.prose(finding.fix().get())</dd>
@endif
</dl>
@endfor
</details>
