package heddle.calls;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.Set;

/**
 * The functions without a body whose effects are known. They are listed by name, since an attribute
 * such as {@code const} is also true of functions whose result depends on the calling thread.
 */
public final class Library {
  private Library() {}

  /** What a known function does. */
  public enum Effect {
    /** Computes a value in a step or two, and leaves errno and the flags alone. */
    CHEAP,
    /** Computes a value, and may set errno or a floating-point flag. */
    MATH,
    /** Gives its first argument back. */
    IDENTITY,
    ABSOLUTE,
    /** Takes a destination, a source and a size. */
    COPY,
    /** Takes a destination, a byte and a size. */
    FILL,
    ALLOCATE,
    FREE,
    THREAD_LOCAL,
    UNKNOWN
  }

  private static final ImmutableSet<String> CHEAP_MATH =
      words("fabs fmax fmin copysign floor ceil trunc round");

  private static final ImmutableSet<String> MATH =
      words(
          "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 exp10 expm1 fdim"
              + " fma fmod hypot ilogb ldexp llround log log10 log1p log2 logb lround nextafter pow"
              + " powi remainder scalbn sin sinh sqrt tan tanh tgamma"
              + " cabs carg cexp clog cpow csqrt csin ccos __muldc3 __mulsc3 __divdc3 __divsc3");

  private static final ImmutableSet<String> CHEAP_INTRINSICS =
      words(
          "maxnum minnum fmuladd is ctpop ctlz cttz bswap bitreverse fshl fshr smax smin umax umin"
              + " assume prefetch stacksave stackrestore");

  private static final ImmutableSet<String> ENVIRONMENT =
      words(
          "__errno_location __error perror fetestexcept fegetexceptflag fegetenv feholdexcept"
              + " fesetround fesetenv feenableexcept");

  private static final ImmutableSet<String> REPORTING =
      words(
          "printf fprintf __printf_chk __fprintf_chk puts fputs putchar putc fputc fflush"
              + " clock omp_get_wtime");

  private static ImmutableSet<String> words(String text) {
    return ImmutableSet.copyOf(Splitter.on(' ').split(text));
  }

  public static Effect effectOf(String callee) {
    String name = plainName(callee);
    boolean intrinsic = !name.equals(callee);
    if (isIn(CHEAP_MATH, name)
        || name.equals(Services.PROBE)
        || (intrinsic && CHEAP_INTRINSICS.contains(name))) {
      return Effect.CHEAP;
    }
    if (isIn(MATH, name)) {
      return Effect.MATH;
    }
    return switch (name) {
      case "abs", "labs", "llabs" -> Effect.ABSOLUTE;
      case "memcpy", "memmove" -> Effect.COPY;
      case "memset" -> Effect.FILL;
      case "malloc", "calloc", "aligned_alloc" -> Effect.ALLOCATE;
      case "free" -> Effect.FREE;
      case "expect" -> intrinsic ? Effect.IDENTITY : Effect.UNKNOWN;
      case "threadlocal" -> intrinsic ? Effect.THREAD_LOCAL : Effect.UNKNOWN;
      default -> Effect.UNKNOWN;
    };
  }

  /** Whether a function always returns, and touches only its own state and its arguments. */
  public static boolean printsOrTellsTime(String callee) {
    return REPORTING.contains(callee);
  }

  /** Whether a call can show the difference that other threads make to errno or to the flags. */
  public static boolean observesEnvironment(String callee) {
    return ENVIRONMENT.contains(callee);
  }

  /** Whether a call reads or sets the floating-point state, of which each thread has its own. */
  public static boolean usesFloatingPointState(String callee) {
    return (observesEnvironment(callee) && callee.startsWith("fe"))
        || callee.startsWith("llvm.experimental.constrained.");
  }

  /** The name that a user knows: {@code sqrt} for {@code llvm.sqrt.f64}. */
  public static String plainName(String callee) {
    return callee.startsWith("llvm.") ? Splitter.on('.').splitToList(callee).get(1) : callee;
  }

  /** Whether a name, or the name without its {@code f} or {@code l} suffix, is in a set. */
  private static boolean isIn(Set<String> names, String name) {
    return names.contains(name)
        || ((name.endsWith("f") || name.endsWith("l"))
            && names.contains(name.substring(0, name.length() - 1)));
  }
}
