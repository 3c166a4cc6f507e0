package heddle.directives;

import heddle.syntax.Range;
import java.util.List;

/**
 * A clause of any dialect.
 *
 * @param name its keyword as written
 * @param words the keywords between its parentheses, in order, as {@link Key} says
 * @param text all of it as written
 */
public record Clause(
    Key key,
    String name,
    List<String> words,
    List<Item> items,
    List<Term> arguments,
    String text,
    Range range) {
  /** What a clause means, however it is spelled. */
  public enum Key {
    PRIVATE,
    FIRSTPRIVATE,
    /** May have the word {@code conditional}. */
    LASTPRIVATE,
    SHARED,
    /** Its argument, if any, is the step. */
    LINEAR,
    /** Its last word is the operator. */
    REDUCTION,
    /** Its word is {@code shared}, {@code none}, {@code present}, or a kind of private. */
    DEFAULT,
    /** OpenMP's {@code copyin}, of threadprivate variables. */
    BROADCAST,
    COPYPRIVATE,
    /**
     * The list in {@code threadprivate(...)}, {@code flush(...)}, {@code routine(...)} and {@code
     * declare target}.
     */
    LIST,

    /** {@code map(to:)} or {@code copyin}. A {@code map} may have the word {@code always}. */
    COPY_IN,
    /** {@code map(from:)} or {@code copyout}. */
    COPY_OUT,
    /** {@code map(tofrom:)} or {@code copy}. */
    COPY,
    /** {@code map(alloc:)}, {@code create} or {@code local}. */
    CREATE,
    PRESENT,
    /** {@code map(release:)}, or OpenACC's {@code delete}: one reference fewer. */
    RELEASE,
    /** {@code map(delete:)}: no references left. */
    DELETE,
    /** {@code deviceptr} or {@code is_device_ptr}. */
    DEVICE_POINTER,
    /** Of an update: {@code from}, {@code host} or {@code self}. */
    TO_HOST,
    /** Of an update: {@code to} or {@code device}. */
    TO_DEVICE,
    /** Its words are those written, such as {@code tofrom} and {@code scalar}. */
    DEFAULTMAP,
    CACHE,

    /** {@code gang}, or {@code parallel} on a loop. Its argument, if any, is the most units. */
    GANG,
    WORKER,
    /** Its argument, if any, is the width. */
    VECTOR,
    /** {@code seq} or {@code sequential}. */
    SEQUENTIAL,
    INDEPENDENT,
    AUTO,
    COLLAPSE,
    /** An argument for each loop; {@code *} is a name. */
    TILE,
    /** Its words are the modifiers and then the kind; its argument, if any, is the chunk. */
    SCHEDULE,
    DIST_SCHEDULE,
    /** Its argument, if any, is the number of loops. */
    ORDERED,
    SAFELEN,
    SIMDLEN,
    NOWAIT,

    /** Its word, if any, is the directive that it is for. */
    IF,
    NUM_THREADS,
    /** {@code num_teams} or {@code num_gangs}. */
    NUM_GANGS,
    NUM_WORKERS,
    /** {@code vector_length} or {@code thread_limit}. */
    VECTOR_LENGTH,
    /** The number of a device. */
    DEVICE,
    /** Its arguments are the first and the last unit. */
    PROC,
    /** Its argument, if any, is the queue. */
    ASYNC,
    /** Its arguments, if any, are the queues. */
    WAIT,
    ID,
    CONCURRENT,

    /** Of an atomic. Its name is {@code read}, {@code write}, {@code update} or {@code capture}. */
    ACCESS,
    /** Of a critical section. Its word is the name. */
    NAME,
    /** It changes no result, as {@code proc_bind} and {@code seq_cst} don't. */
    HINT,
    /** Its dialect has it, but Heddle doesn't know what it does. */
    UNSUPPORTED;

    /** Whether it says what a device holds while its construct runs. */
    public boolean isData() {
      return compareTo(COPY_IN) >= 0 && compareTo(DEVICE_POINTER) <= 0;
    }
  }
}
