package heddle.driver;

/** What a run does with its files once they are compiled. */
public enum Task {
  ANNOTATE,
  CHECK,
  TRANSLATE
}
