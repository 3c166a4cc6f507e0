@import static heddle.report.html.Markup.*
@import heddle.api.ConstructResult
@import heddle.api.ConstructResult.Verdict
@import heddle.report.*
@import heddle.report.html.Page
@param Page page
!{Verdicts all = Verdicts.of(page.report().files());}
!{long failed = page.files().stream().filter(file -> file.report().failure().isPresent()).count();}
!{var ranked = Checked.byUrgency(page.report());}
<header>
  <h1>Heddle report</h1>
  <p>A check of ${count(all.constructs().size(), "directive")}@if(!page.directory().isEmpty()), in <code>${page.directory()}</code>@endif</p>
</header>
<section>
  <h2>Totals</h2>
  <dl class="tiles">
    @for(Verdict verdict : Verdict.values())
    <div class="${all.count(verdict) > 0 ? Spelling.of(verdict) : null}"><dt>Directives ${Spelling.of(verdict)}</dt><dd>${number(all.count(verdict))}</dd></div>
    @endfor
    <div><dt>Faults with a fix</dt><dd>${number(all.fixes())}</dd></div>
    @if(failed > 0)
    <div class="bad"><dt>Files not checked</dt><dd>${number(failed)}</dd></div>
    @endif
  </dl>
</section>
@if(all.count(Verdict.FAULTY) > 0)
<section>
  <h2>Faults</h2>
  <ul class="panel loops">
    @for(Checked checked : ranked)
    @for(ConstructResult.Finding finding : checked.construct().findings())
    <li><a href="#${constructId(checked)}">${page.placeOf(checked)}</a> <span>@template.prose(Diagnostic.summary(checked.construct(), finding))</span></li>
    @endfor
    @endfor
  </ul>
</section>
@endif
@if(all.count(Verdict.UNDECIDED) > 0)
<section>
  <h2>Undecided</h2>
  <div class="panel">
    <ul class="loops">
      @for(Checked checked : ranked.stream().filter(each -> each.construct().reason().isPresent()).limit(Page.LISTED).toList())
      <li><a href="#${constructId(checked)}">${page.placeOf(checked)}</a> <span>@template.prose(checked.construct().reason().get())</span></li>
      @endfor
    </ul>
    @if(all.count(Verdict.UNDECIDED) > Page.LISTED)
    <p class="more">The files show ${number(all.count(Verdict.UNDECIDED) - Page.LISTED)} more.</p>
    @endif
  </div>
</section>
@endif
<section id="files">
  @template.filter()
  <div class="panel scroll">
    <table>
      <thead>
        <tr>
          <th><button>File</button></th>
          <th>Verdicts</th>
          @for(Verdict verdict : Verdict.values())
          <th class="n"><button>${Spelling.of(verdict)}</button></th>
          @endfor
        </tr>
      </thead>
      <tbody>
        @for(Page.File file : page.files())
        !{Verdicts own = new Verdicts(file.report().constructs());}
        <tr data-causes="${file.report().failure().isPresent() ? "failed" : file.causes()}">
          <td><a href="#${fileId(file.index())}">${file.name()}</a></td>
          <td class="chart">@if(file.report().failure().isPresent())<span class="badge bad">failed</span>@else<div class="bar" aria-hidden="true">@for(Verdict verdict : Verdict.values())@if(own.count(verdict) > 0)<i class="${Spelling.of(verdict)}" style="${width(own.count(verdict), own.constructs().size())}"></i>@endif@endfor</div>@endif</td>
          @for(Verdict verdict : Verdict.values())
          <td class="n${own.count(verdict) == 0 ? " quiet" : ""}">${own.count(verdict)}</td>
          @endfor
        </tr>
        @endfor
      </tbody>
    </table>
  </div>
</section>
