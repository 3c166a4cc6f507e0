@import static heddle.report.html.Markup.*
@import heddle.api.LoopResult.Action
@import heddle.api.LoopResult.Verdict
@import heddle.report.*
@import heddle.report.html.Page
@param Page page
!{Totals totals = Totals.of(page.report().files());}
!{long failed = page.files().stream().filter(file -> file.report().failure().isPresent()).count();}
!{var assuming = page.ranking().inInputOrder().stream().filter(entry -> !entry.loop().assumed().isEmpty()).toList();}
<header>
  <h1>Heddle report</h1>
  <p>Target <b>${Spelling.of(page.report().target())}</b>@if(!page.directory().isEmpty()), in <code>${page.directory()}</code>@endif</p>
</header>
@if(page.report().measurements().isPresent())
@template.measured(page, page.report().measurements().get())
@endif
<section>
  <h2>Totals</h2>
  <dl class="tiles">
    <div><dt>Loops annotated</dt><dd>${number(totals.loops(Action.ANNOTATED))}<small>of ${number(totals.loops())}</small></dd></div>
    <div><dt>Files changed</dt><dd>${number(page.files().stream().filter(file -> file.report().changed()).count())}<small>of ${number(page.files().size())}</small></dd></div>
    <div><dt>Directives</dt><dd>${number(totals.statistics().directivesInserted())}<small>and ${count(totals.statistics().guardsInserted(), "guard")}</small></dd></div>
    <div><dt>Accesses bounded</dt><dd>${number(totals.statistics().accessesBounded())}<small>of ${number(totals.statistics().accessesSeen())}</small></dd></div>
    @if(failed > 0)
    <div class="bad"><dt>Files with no output</dt><dd>${number(failed)}</dd></div>
    @endif
  </dl>
  <div class="charts">
    <figure>
      <figcaption>Loops by verdict</figcaption>
      @template.verdicts(totals)
      <ul class="legend">
        @for(Verdict verdict : Verdict.values())
        <li class="${Spelling.of(verdict)}">${Spelling.of(verdict)} <b>${number(totals.loops(verdict))}</b></li>
        @endfor
      </ul>
    </figure>
    <figure>
      <figcaption>Loops in the output</figcaption>
      <div class="bar" aria-hidden="true">
        @for(Action action : Action.values())
        <i class="${Spelling.of(action)}" style="${width(totals.loops(action), totals.loops())}"></i>
        @endfor
      </div>
      <ul class="legend">
        @for(Action action : Action.values())
        <li class="${Spelling.of(action)}">${Spelling.of(action)} <b>${number(totals.loops(action))}</b></li>
        @endfor
      </ul>
    </figure>
  </div>
</section>
@template.causes(page)
@if(!assuming.isEmpty())
<section>
  <h2>Assumed on your word</h2>
  <ul class="panel loops">
    @for(Entry entry : assuming)
    @for(String fact : entry.loop().assumed())
    <li><a href="#${loopId(entry)}">${page.placeOf(entry)}</a> <span>@template.prose(fact)</span></li>
    @endfor
    @endfor
  </ul>
</section>
@endif
@template.files(page)
