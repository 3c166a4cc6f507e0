@import static heddle.report.html.Markup.*
@import heddle.api.LoopResult.Action
@import heddle.report.*
@import heddle.report.html.*
@param Page.File file
@param int files
!{Listing listing = new Listing(file);}
!{boolean both = !file.report().edits().isEmpty();}
<article id="${fileId(file.index())}">
<nav>
  <a href="#overview">‹ Overview</a>
  <h2>${file.name()}</h2>
  @if(file.constructs().isEmpty())
  <span class="quiet">${file.totals().loops(Action.ANNOTATED)} of ${count(file.totals().loops(), "loop")} annotated</span>
  @else
  <span class="quiet">${count(file.constructs().size(), "directive")} checked</span>
  @endif
  @if(file.index() > 0)
  <a href="#${fileId(file.index() - 1)}">Previous file</a>
  @endif
  @if(file.index() + 1 < files)
  <a href="#${fileId(file.index() + 1)}">Next file</a>
  @endif
</nav>
@if(file.report().failure().isPresent())
<pre class="panel callout bad">${block(file.report().failure().get().message())}</pre>
@endif
@for(String note : file.report().notes())
<p class="panel callout">@template.prose(note)</p>
@endfor
@if(file.loops().size() > 1)
<p class="jumps">
  <span class="quiet">Loops on lines</span>
  @for(Entry entry : file.loops())
  <a class="badge ${Spelling.of(entry.loop().verdict())}" href="#${loopId(entry)}" title="${Spelling.of(entry.loop().verdict())}">${entry.loop().line()}</a>
  @endfor
</p>
@endif
@if(file.constructs().size() > 1)
<p class="jumps">
  <span class="quiet">Directives on lines</span>
  @for(Checked checked : file.constructs())
  <a class="badge ${Spelling.of(checked.construct().verdict())}" href="#${constructId(checked)}" title="${Spelling.of(checked.construct().verdict())}">${checked.construct().line()}</a>
  @endfor
</p>
@endif
<div class="panel listing${both ? " both" : ""}">
@if(file.report().source().isEmpty())
<h3>This report doesn't hold the source</h3>
@for(Entry entry : file.loops())
@template.loop(entry, listing)
@endfor
@for(Checked checked : file.constructs())
@template.construct(checked, listing)
@endfor
@elseif(both)
<h3>Input</h3><h3>Output</h3>
@else
<h3>${file.report().failure().isPresent() ? "Input" : "Input, which stays as it is"}</h3>
@endif
@for(Listing.Block block : listing.blocks())
@for(Listing.Row row : block.rows())
@for(Entry entry : row.verdicts())
@template.loop(entry, listing)
@endfor
@for(Checked checked : row.constructs())
@template.construct(checked, listing)
@endfor
@template.line(row.input(), listing.isWitnessed(row.input().number()) ? lineId(file.index(), row.input().number()) : null, "del")
@if(both)
@template.line(row.output(), null, "ins")
@endif
@endfor
@if(block.fold().lines() > 0)
<%-- A parser drops a line end that comes right after <pre>, but not one inside <code>. --%>
<details class="fold"><summary>${number(block.fold().lines())} unchanged lines</summary><div><pre>${block.fold().numbers()}</pre><pre><code>${block.fold().text()}</code></pre></div></details>
@endif
@endfor
</div>
</article>
