package heddle.isl;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import heddle.llvm.Toolchain;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One context of isl, with a budget of operations. Functions are named without {@code isl_}.
 *
 * <p>isl either takes over an argument or only looks at it. An object that no later call takes over
 * is made by {@link #keep}, and freed with the context.
 */
final class Isl implements AutoCloseable {
  private static final int ON_ERROR_CONTINUE = 1;
  private static final int ERROR_QUOTA = 6;

  private static final Supplier<NativeLibrary> LIBRARY =
      Suppliers.memoize(() -> NativeLibrary.getInstance(Toolchain.llvmLibrary().toString()));

  final Pointer context = function("ctx_alloc").invokePointer(new Object[0]);
  private final Deque<Runnable> releases = new ArrayDeque<>();

  /** The budget is spent. */
  static final class Exhausted extends Exception {
    private static final long serialVersionUID = 1;
  }

  Isl(long operations) {
    option("on_error", ON_ERROR_CONTINUE);
    function("ctx_set_max_operations").invokeVoid(new Object[] {context, operations});
  }

  private static Function function(String name) {
    return LIBRARY.get().getFunction("isl_" + name);
  }

  void option(String name, int value) {
    number("options_set_" + name, context, value);
  }

  /** An object that the caller must pass to a function that takes it over. */
  Pointer make(String name, Object... arguments) throws Exhausted {
    @Nullable Pointer result = function(name).invokePointer(arguments);
    if (result != null) {
      return result;
    }
    if (number("ctx_last_error", context) == ERROR_QUOTA) {
      throw new Exhausted();
    }
    throw new IllegalStateException("isl_" + name + ": " + text("ctx_last_error_msg", context));
  }

  /** An object of one of isl's types, which lives as long as the context. */
  Pointer keep(String type, String name, Object... arguments) throws Exhausted {
    Pointer result = make(name, arguments);
    releases.push(() -> function(type + "_free").invokeVoid(new Object[] {result}));
    return result;
  }

  Pointer parse(String type, String text) throws Exhausted {
    return make(type + "_read_from_str", context, text);
  }

  int number(String name, Object... arguments) {
    return function(name).invokeInt(arguments);
  }

  /** The integer that a function gives as an {@code isl_val}. */
  long value(String name, Object... arguments) throws Exhausted {
    return function("val_get_num_si").invokeLong(new Object[] {keep("val", name, arguments)});
  }

  String text(String name, Object... arguments) {
    return String.valueOf(function(name).invoke(String.class, arguments));
  }

  /** After a failure some objects may be left, and isl then keeps the context too. */
  @Override
  public void close() {
    releases.forEach(Runnable::run);
    function("ctx_free").invokeVoid(new Object[] {context});
  }
}
