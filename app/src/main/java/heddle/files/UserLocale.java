package heddle.files;

import java.util.Map;

/**
 * In an ASCII locale the JVM can't name a file with any other character, so the launcher gives it
 * UTF-8, and keeps the user's {@code LC_ALL} aside.
 */
public final class UserLocale {
  private UserLocale() {}

  /** Makes the environment of one of the user's programs what it would be without Heddle. */
  public static void restore(Map<String, String> environment) {
    String kept = environment.remove("HEDDLE_LC_ALL");
    if (kept != null && kept.isEmpty()) {
      environment.remove("LC_ALL");
    } else if (kept != null) {
      environment.put("LC_ALL", kept);
    }
  }
}
