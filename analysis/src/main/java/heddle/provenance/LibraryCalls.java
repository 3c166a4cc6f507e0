package heddle.provenance;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import heddle.calls.Library;
import heddle.ir.Instruction;
import heddle.ir.Operand;
import heddle.ir.Program;
import java.util.List;
import java.util.Optional;

/** What the functions without a body do to pointers. */
final class LibraryCalls {
  /** They keep no pointer, and write only numbers and their own state. */
  private static final ImmutableSet<String> HARMLESS =
      ImmutableSet.copyOf(
          Splitter.on(' ')
              .split(
                  "printf fprintf __printf_chk __fprintf_chk puts fputs putchar putc fputc fflush"
                      + " perror clock time gettimeofday clock_gettime rand srand random srandom"
                      + " drand48 srand48 atoi atol atof omp_get_wtime omp_get_max_threads"
                      + " omp_get_num_threads omp_get_thread_num exit abort __assert_fail"
                      + " _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm"));

  private LibraryCalls() {}

  /** Whether a function writes nothing but numbers, and keeps no pointer. */
  static boolean isHarmless(String name) {
    return switch (Library.effectOf(name)) {
      case CHEAP, MATH, ABSOLUTE, IDENTITY, FREE -> true;
      default -> HARMLESS.contains(name);
    };
  }

  /** Whether a function is {@code free} or {@code delete[]}. */
  static boolean frees(String name) {
    return Library.effectOf(name) == Library.Effect.FREE || name.startsWith("_ZdaPv");
  }

  /** Whether a function is C++'s {@code operator new} for one object, which vectors call. */
  static boolean isOperatorNew(String name) {
    return name.startsWith("_Znw");
  }

  /** Applies a call to a heap, and gives its result if that is a known pointer. */
  static Optional<Target> apply(Instruction call, List<Target> arguments, Heap heap) {
    String name = Program.calleeOf(call);
    Library.Effect effect = Library.effectOf(name);
    if (effect == Library.Effect.ALLOCATE || name.equals("_Znam") || name.equals("_Znwm")) {
      return Optional.of(heap.fresh(!isOperatorNew(name)));
    }
    if (name.equals("realloc") && arguments.size() == 2) {
      heap.read(arguments.get(0).anywhere(), Heap.ANY_SIZE, "");
      return Optional.of(heap.fresh(true));
    }
    if (name.equals("posix_memalign") && isUnset(arguments, heap)) {
      heap.store(arguments.get(0), heap.fresh(true), "");
    } else if ((effect == Library.Effect.COPY || effect == Library.Effect.FILL)
        && arguments.size() >= 3) {
      long bytes =
          call.operand(2) instanceof Operand.Literal size
                  && size.value().signum() >= 0
                  && size.value().bitLength() < 32
              ? size.value().longValue()
              : Heap.ANY_SIZE;
      heap.read(arguments.get(1), bytes, "");
      heap.write(arguments.get(0), bytes, "");
      return Optional.of(arguments.get(0));
    } else if (!isHarmless(name)) {
      heap.surrender(arguments);
    } else if (effect != Library.Effect.FREE) {
      arguments.forEach(argument -> heap.write(argument.anywhere(), Heap.ANY_SIZE, "long"));
    }
    return Optional.empty();
  }

  /** A call that fails leaves the old pointer, which must therefore lead nowhere. */
  private static boolean isUnset(List<Target> arguments, Heap heap) {
    return !arguments.isEmpty()
        && heap.cellAt(arguments.get(0)).filter(cell -> cell.value().isNothing()).isPresent();
  }
}
