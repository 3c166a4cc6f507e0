package heddle.races;

import java.util.Locale;

/**
 * Every kind of fault in a directive. A code is the constant's name in lower case with hyphens. It
 * reaches reports, so a constant keeps its name for ever.
 */
public enum Flaw {
  RACE("its threads race on `%s`"),
  MISSING_PRIVATE("`%s` is shared, and each thread needs its own"),
  MISSING_FIRSTPRIVATE("`%s` is private, and is read before it is set"),
  MISSING_LASTPRIVATE("the last value of `%s` is needed afterwards, and is lost"),
  MISSING_REDUCTION("`%s` is a total, and no `reduction` combines its parts"),
  WRONG_REDUCTION("the loop doesn't just fold values into `%s` as its `reduction` says"),
  MISSING_LINEAR("`%s` moves by a fixed step, and no `linear` clause gives that step"),
  UNSAFE_NOWAIT("`nowait` lets a thread go on to `%s` while another is still at it"),
  UNSAFE_SIMD("its lanes race on `%s`"),
  WEAK_GUARD("its guard lets through a call in which threads race on `%s`"),
  SHORT_SECTION("the section of `%s` leaves out what the device needs"),
  LONG_SECTION("the section of `%s` is longer than its object"),
  MISSING_SECTION("`%s` isn't on the device"),
  WRONG_DIRECTION("`%s` isn't copied in the direction that it is needed in"),
  STALE_HOST("the host's copy of `%s` is stale"),
  STALE_DEVICE("the device's copy of `%s` is stale"),
  IMPURE_CODELET("`%s` keeps it from being a pure function of its arguments"),
  MISSING_CODELET("no codelet has the label `%s`");

  private final String template;

  Flaw(String template) {
    this.template = template;
  }

  public String code() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String about(String name) {
    return template.replace("%s", name);
  }
}
