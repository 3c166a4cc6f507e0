package heddle.simulation;

import com.google.common.primitives.Longs;
import heddle.calls.Library;
import heddle.calls.Services;
import java.util.Optional;
import java.util.Random;

/** The functions without a body that a run can call. Any other ends it. */
final class Libc {
  private final Heap heap;
  private final Memory memory;
  private final Random random = new Random(1);
  private long ticks;
  private boolean drawn;

  /** A random number often picks a branch by its parity, so each order gets the other. */
  private final int lowBit;

  /** How many threads the next team of the host gets. */
  int threads = TeamSizes.THREADS;

  Libc(Heap heap, Memory memory, Inputs.Order order) {
    this.lowBit = order.isReversed() ? 1 : 0;
    this.heap = heap;
    this.memory = memory;
  }

  boolean hasDrawn() {
    return drawn;
  }

  long call(Strand strand, Op op) {
    long[] values = strand.frame.values;
    long a = op.inputs.length > 0 ? values[op.a] : 0;
    long b = op.inputs.length > 1 ? values[op.b] : 0;
    long c = op.inputs.length > 2 ? values[op.inputs[2]] : 0;
    heap.spend(4);
    if (op.floating) {
      return Numbers.of(real(op, Numbers.real(a), b, Numbers.real(c)), op.bits);
    }
    long result =
        switch (op.name) {
          case "memcpy", "memmove" -> {
            memory.copy(strand, a, b, c);
            yield a;
          }
          case "memset" -> {
            memory.fill(strand, a, b, c);
            yield a;
          }
          case "malloc", "_Znwm", "_Znam" -> allocate(strand, a);
          case "calloc" -> allocate(strand, a * b);
          case "aligned_alloc" -> allocate(strand, b);
          case "posix_memalign" -> {
            Allocation target = memory.touch(strand, a, Long.BYTES, true, false);
            target.write((int) (a - target.address), Long.BYTES, allocate(strand, c));
            yield 0;
          }
          case "realloc" -> {
            long moved = allocate(strand, b);
            memory.copy(strand, moved, a, a == 0 ? 0 : Math.min(b, heap.at(a, 0).size));
            free(a);
            yield moved;
          }
          case "free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm" -> free(a);
          case "abs", "labs", "llabs" -> Math.abs(a);
          case "smax" -> Math.max(a, b);
          case "smin" -> Math.min(a, b);
          case "ctpop" -> Long.bitCount(Numbers.unsigned(a, op.bits));
          case "lround", "llround" -> (long) round(Numbers.real(a));
          case "expect", "threadlocal" -> a;
          case "stacksave", "stackrestore", "assume", "prefetch", "srand", "srandom", "srand48" ->
              0;
          case "rand", "random", "lrand48" -> {
            drawn = true;
            yield random.nextInt(Integer.MAX_VALUE) ^ lowBit;
          }
          case "clock", "time" -> ++ticks;
          case "getenv" -> 0;
          case "strlen" -> textAt(strand, a).length();
          case "strcmp" -> textAt(strand, a).compareTo(textAt(strand, b));
          case "atoi", "atol", "atoll" -> numberAt(strand, a);
          case "strtol", "strtoll", "strtoul", "strtoull" -> {
            if (b != 0 || c != 10) {
              throw new Halt("a call of " + op.name);
            }
            yield numberAt(strand, a);
          }
          case "gettimeofday", "clock_gettime" -> {
            long time = op.name.equals("gettimeofday") ? a : b;
            memory.fill(strand, time, 0, 2L * Long.BYTES);
            yield 0;
          }
          default -> service(strand, op.name, a);
        };
    return op.bits == 0 ? 0 : Numbers.narrow(result, op.bits);
  }

  private long service(Strand strand, String name, long argument) {
    Team team = strand.team;
    Strand inLeague = strand;
    while (inLeague.team != null && !inLeague.team.league) {
      inLeague = inLeague.team.parent;
    }
    return switch (name) {
      case "omp_get_thread_num" -> team == null || team.league ? 0 : strand.index;
      case "omp_get_num_threads" -> team == null || team.league ? 1 : team.size;
      case "omp_get_team_num" -> inLeague.index;
      case "omp_get_num_teams" -> inLeague.team == null ? 1 : inLeague.team.size;
      case "omp_get_max_threads", "omp_get_num_procs" -> threads;
      case "omp_in_parallel" -> team != null && team.size > 1 ? 1 : 0;
      case "omp_is_initial_device" -> strand.onDevice ? 0 : 1;
      case "omp_get_num_devices" -> 1;
      case "omp_set_num_threads" -> {
        threads = (int) argument;
        yield 0;
      }
      default -> {
        Services.Kind kind = Services.kindOf(name);
        if (kind != Services.Kind.PRINT
            && kind != Services.Kind.PRINT_TO
            && kind != Services.Kind.SETTING) {
          throw new Halt("a call of " + name);
        }
        yield 0;
      }
    };
  }

  private String textAt(Strand strand, long address) {
    StringBuilder text = new StringBuilder();
    for (long at = address; ; at++) {
      Allocation object = memory.touch(strand, at, 1, false, false);
      char next = (char) object.read((int) (at - object.address), 1);
      if (object.known != null) {
        throw new Halt("text that isn't known");
      }
      if (next == 0) {
        return text.toString();
      }
      heap.spend(1);
      text.append(next);
    }
  }

  private long numberAt(Strand strand, long address) {
    return Optional.ofNullable(Longs.tryParse(textAt(strand, address)))
        .orElseThrow(() -> new Halt("text that is no number"));
  }

  private long allocate(Strand strand, long size) {
    Allocation made = heap.allocate(size);
    made.bornOnDevice = strand.onDevice;
    return made.address;
  }

  private long free(long address) {
    if (address != 0) {
      heap.free(heap.at(address, 0));
    }
    return 0;
  }

  private double real(Op op, double x, long second, double z) {
    double y = Numbers.real(second);
    boolean suffixed =
        op.bits != 64
            && Library.effectOf(op.name.substring(0, op.name.length() - 1))
                != Library.Effect.UNKNOWN;
    return switch (suffixed ? op.name.substring(0, op.name.length() - 1) : op.name) {
      case "fabs" -> Math.abs(x);
      case "sqrt" -> Math.sqrt(x);
      case "cbrt" -> StrictMath.cbrt(x);
      case "floor" -> Math.floor(x);
      case "ceil" -> Math.ceil(x);
      case "trunc" -> x < 0 ? Math.ceil(x) : Math.floor(x);
      case "round" -> round(x);
      case "fmax", "maxnum" -> Double.isNaN(x) || y > x ? y : x;
      case "fmin", "minnum" -> Double.isNaN(x) || y < x ? y : x;
      case "copysign" -> Math.copySign(x, y);
      case "fmod" -> x % y;
      case "fma", "fmuladd" -> x * y + z;
      case "hypot" -> StrictMath.hypot(x, y);
      case "pow" -> StrictMath.pow(x, y);
      case "ldexp", "scalbn" -> Math.scalb(x, (int) second);
      case "exp" -> StrictMath.exp(x);
      case "exp2" -> StrictMath.pow(2, x);
      case "expm1" -> StrictMath.expm1(x);
      case "log" -> StrictMath.log(x);
      case "log2" -> StrictMath.log(x) / StrictMath.log(2);
      case "log10" -> StrictMath.log10(x);
      case "log1p" -> StrictMath.log1p(x);
      case "sin" -> StrictMath.sin(x);
      case "cos" -> StrictMath.cos(x);
      case "tan" -> StrictMath.tan(x);
      case "asin" -> StrictMath.asin(x);
      case "acos" -> StrictMath.acos(x);
      case "atan" -> StrictMath.atan(x);
      case "atan2" -> StrictMath.atan2(x, y);
      case "sinh" -> StrictMath.sinh(x);
      case "cosh" -> StrictMath.cosh(x);
      case "tanh" -> StrictMath.tanh(x);
      case "drand48" -> random.nextDouble();
      case "omp_get_wtime" -> 1e-3 * (double) ++ticks;
      default -> throw new Halt("a call of " + op.name);
    };
  }

  private static double round(double x) {
    return Math.copySign(Math.floor(Math.abs(x) + 0.5), x);
  }
}
