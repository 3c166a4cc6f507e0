package heddle.calls;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;

/** The functions of the C library and of OpenMP that code which already has threads may call. */
public final class Services {
  /** The function that stands for a directive in a copy of a file that is checked. */
  public static final String PROBE = "__heddle_probe";

  private Services() {}

  /** What such a function does. */
  public enum Kind {
    THREAD_NUMBER,
    TEAM_SIZE,
    /** Tells something, and touches none of the program's memory. */
    QUERY,
    /** Changes only the state of the run-time library, or of a lock that nobody holds. */
    SETTING,
    LOCK,
    UNLOCK,
    /** Reads its arguments, and holds the lock of its stream. */
    PRINT,
    /** The same, and one of its arguments is the stream. */
    PRINT_TO,
    EXIT,
    /** Threads may not be able to share it, but it calls nothing of the program's. */
    SERIAL,
    UNKNOWN
  }

  private static final ImmutableSet<String> QUERIES =
      words(
          "omp_get_max_threads omp_get_num_procs omp_get_team_num omp_get_num_teams omp_in_parallel"
              + " omp_get_wtime omp_get_wtick omp_is_initial_device omp_get_num_devices clock");

  private static final ImmutableSet<String> SETTINGS =
      words(
          "omp_set_num_threads omp_set_dynamic omp_init_lock omp_destroy_lock omp_init_nest_lock"
              + " omp_destroy_nest_lock");

  private static final ImmutableSet<String> SERIAL =
      words(
          "rand srand random srandom drand48 srand48 lrand48 time gettimeofday clock_gettime atoi"
              + " atol atof strtol strtod strcmp strncmp strlen strcpy memcmp sprintf snprintf sscanf"
              + " scanf fscanf fopen fclose fread fwrite fgets remove perror getenv realloc"
              + " posix_memalign __assert_fail _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm");

  private static ImmutableSet<String> words(String text) {
    return ImmutableSet.copyOf(Splitter.on(' ').split(text));
  }

  public static Kind kindOf(String callee) {
    return switch (callee) {
      case "omp_get_thread_num" -> Kind.THREAD_NUMBER;
      case "omp_get_num_threads" -> Kind.TEAM_SIZE;
      case "omp_set_lock", "omp_set_nest_lock" -> Kind.LOCK;
      case "omp_unset_lock", "omp_unset_nest_lock" -> Kind.UNLOCK;
      case "printf", "puts", "putchar" -> Kind.PRINT;
      case "fprintf", "fputs", "fputc", "putc", "fflush" -> Kind.PRINT_TO;
      case "exit", "abort" -> Kind.EXIT;
      default -> {
        if (QUERIES.contains(callee)) {
          yield Kind.QUERY;
        }
        yield SETTINGS.contains(callee)
            ? Kind.SETTING
            : SERIAL.contains(callee) ? Kind.SERIAL : Kind.UNKNOWN;
      }
    };
  }

  /** Which argument of a {@link Kind#PRINT_TO} is its stream. */
  public static int streamOf(String callee) {
    return callee.equals("fprintf") || callee.equals("fflush") ? 0 : 1;
  }
}
