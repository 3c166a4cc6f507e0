@import heddle.api.LoopResult.Verdict
@import heddle.report.Spelling
@import heddle.report.Totals
@import heddle.report.html.Markup
@param Totals totals
<div class="bar" aria-hidden="true">@for(Verdict verdict : Verdict.values())@if(totals.loops(verdict) > 0)<i class="${Spelling.of(verdict)}" style="${Markup.width(totals.loops(verdict), totals.loops())}"></i>@endif@endfor</div>
