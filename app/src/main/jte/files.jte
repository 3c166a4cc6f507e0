@import static heddle.report.html.Markup.*
@import heddle.api.LoopResult.Action
@import heddle.api.LoopResult.Verdict
@import heddle.report.*
@import heddle.report.html.Page
@param Page page
!{boolean timed = page.files().stream().anyMatch(file -> file.hottestShare() > 0);}
<section id="files">
  @template.filter()
  <div class="panel scroll">
    <table>
      <thead>
        <tr>
          <th><button>File</button></th>
          <th>Verdicts</th>
          <th class="n"><button>Loops</button></th>
          <th class="n"><button>Annotated</button></th>
          @for(Verdict verdict : Verdict.values())
          <th class="n"><button>${Spelling.of(verdict)}</button></th>
          @endfor
          @if(timed)
          <th class="n"><button>Hottest</button></th>
          @endif
        </tr>
      </thead>
      <tbody>
        @for(Page.File file : page.files())
        <tr data-causes="${file.report().failure().isPresent() ? "failed" : file.causes()}">
          <td><a href="#${fileId(file.index())}">${file.name()}</a></td>
          <td class="chart">@if(file.report().failure().isPresent())<span class="badge bad">failed</span>@else@template.verdicts(file.totals())@endif</td>
          <td class="n">${file.totals().loops()}</td>
          <td class="n">${file.totals().loops(Action.ANNOTATED)}</td>
          @for(Verdict verdict : Verdict.values())
          <td class="n${file.totals().loops(verdict) == 0 ? " quiet" : ""}">${file.totals().loops(verdict)}</td>
          @endfor
          @if(timed)
          <td class="n">${Figures.percent(file.hottestShare())}</td>
          @endif
        </tr>
        @endfor
      </tbody>
    </table>
  </div>
</section>
