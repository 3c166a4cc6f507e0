@import static heddle.report.html.Markup.*
@import heddle.report.*
@import heddle.report.html.Page
@param Page page
!{var causes = page.ranking().causes();}
!{int most = causes.stream().mapToInt(cause -> cause.loops().size()).max().orElse(0);}
@if(!causes.isEmpty())
<section>
  <h2>Refusals by cause</h2>
  <div class="panel">
    @for(Ranking.Cause cause : causes)
    <details class="cause">
      <summary>
        <code>${cause.code()}</code>
        <span class="bar"><i class="${Spelling.of(cause.loops().get(0).loop().verdict())}" style="${width(cause.loops().size(), most)}"></i></span>
        <span class="n">${count(cause.loops().size(), "loop")}</span>
        @if(causes.get(0).cost().isPresent())
        <span class="n quiet">${cause.cost().map(cost -> "up to " + Figures.percent(cost)).orElse("")}</span>
        @endif
      </summary>
      @if(cause.advice().isPresent())
      <p><b>To unblock these,</b> @template.prose(cause.advice().get())</p>
      @endif
      <ul class="loops">
        @for(Entry entry : cause.loops().stream().limit(Page.LISTED).toList())
        <li><a href="#${loopId(entry)}">${page.placeOf(entry)}</a> <span>@template.prose(entry.refusal().get().message())</span></li>
        @endfor
      </ul>
      @if(cause.loops().size() > Page.LISTED)
      <p class="more">And ${number(cause.loops().size() - Page.LISTED)} more. <button data-cause="${cause.code()}">Show their files</button></p>
      @endif
    </details>
    @endfor
  </div>
</section>
@endif
