@import static heddle.report.html.Markup.*
@import heddle.report.*
@import heddle.report.html.Page
@param Page page
@param Measurements run
!{var running = page.ranking().seenRunning();}
<section>
  <h2>Measured run</h2>
  <dl class="tiles">
    @for(Measurements.Outcome outcome : run.outcome().stream().toList())
    <div class="${Spelling.of(outcome)}"><dt>Verification</dt><dd>${Spelling.of(outcome)}</dd></div>
    @endfor
    @if(run.outputsEqual().isPresent())
    <div class="${run.outputsEqual().get() ? "good" : "bad"}"><dt>Outputs</dt><dd>${run.outputsEqual().get() ? "equal" : "differ"}</dd></div>
    @endif
    @if(run.timing().isPresent())
    !{Measurements.Timing timing = run.timing().get();}
    <div><dt>Speed-up</dt><dd>${Figures.times(timing.speedUp())}<small>${Figures.spread(timing)}</small></dd></div>
    <div><dt>Parallel time</dt><dd>${Figures.seconds(timing.parallelSeconds())}<small>from ${Figures.seconds(timing.serialSeconds())}</small></dd></div>
    @endif
    @if(run.parallelShare().isPresent())
    <div><dt>Became parallel</dt><dd>${Figures.percent(run.parallelShare().get())}<small>of the serial time</small></dd></div>
    @endif
  </dl>
  @for(String note : run.notes())
  @if(note.contains("\n"))
  <pre class="panel callout">${block(note)}</pre>
  @else
  <p class="panel callout">@template.prose(note)</p>
  @endif
  @endfor
  @for(Entry hottest : page.ranking().hottestRefusal().stream().toList())
  !{var reason = hottest.refusal().get();}
  <div class="panel callout">
    <h3>Hottest refusal: <a href="#${loopId(hottest)}">${page.placeOf(hottest)}</a> keeps ${Figures.percent(hottest.cost().get())} of the run serial</h3>
    <p>In <code>${Spelling.printable(hottest.loop().function())}</code>, @template.prose(reason.message())</p>
    @if(reason.advice().isPresent())
    <p><b>To unblock it,</b> @template.prose(reason.advice().get())</p>
    @endif
  </div>
  @endfor
</section>
@if(!running.isEmpty())
<section>
  <h2>Loops by time</h2>
  <div class="panel scroll">
    <table>
      <thead><tr><th>Loop</th><th>Function</th><th colspan="2">Share of the serial run</th><th>Outcome</th><th class="n">Guard taken</th><th class="n">Failed</th></tr></thead>
      <tbody>
        @for(Entry entry : running.stream().limit(Page.LISTED).toList())
        <tr>
          <td><a href="#${loopId(entry)}">${page.placeOf(entry)}</a></td>
          <td><code>${Spelling.printable(entry.loop().function())}</code></td>
          <td class="n">${entry.share().map(Figures::percent).orElse("")}</td>
          <td class="chart"><div class="bar"><i class="${Spelling.of(entry.loop().verdict())}" style="${width(entry.share().orElse(0.0), 1)}"></i></div></td>
          <td>${Spelling.of(entry.loop().action())}${entry.refusal().map(reason -> ": " + reason.code()).orElse("")}</td>
          <td class="n">${entry.guard().map(guard -> number(guard.taken())).orElse("")}</td>
          <td class="n">${entry.guard().map(guard -> number(guard.failed())).orElse("")}</td>
        </tr>
        @endfor
      </tbody>
    </table>
    @if(running.size() > Page.LISTED)
    <p class="more">The files show ${number(running.size() - Page.LISTED)} more.</p>
    @endif
  </div>
</section>
@endif
