package heddle.clang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.bytedeco.llvm.global.clang.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.clang.CXClientData;
import org.bytedeco.llvm.clang.CXCursor;
import org.bytedeco.llvm.clang.CXCursorVisitor;
import org.bytedeco.llvm.clang.CXFieldVisitor;
import org.bytedeco.llvm.clang.CXIndex;
import org.bytedeco.llvm.clang.CXString;
import org.bytedeco.llvm.clang.CXType;
import org.bytedeco.llvm.global.LLVM;

/**
 * What all threads share of libclang: the index, and the callbacks, of which JavaCPP has only a few
 * to give.
 */
final class Libclang {
  static final CXIndex INDEX = createIndex();

  private record Visit(Predicate<CXCursor> wanted, List<CXCursor> found) {}

  private static final ThreadLocal<Visit> VISIT = new ThreadLocal<>();

  private static final CXCursorVisitor CHILDREN =
      new CXCursorVisitor() {
        @Override
        public int call(CXCursor cursor, CXCursor parent, CXClientData unused) {
          collect(cursor);
          return CXChildVisit_Continue;
        }
      };

  private static final CXFieldVisitor FIELDS =
      new CXFieldVisitor() {
        @Override
        public int call(CXCursor cursor, CXClientData unused) {
          collect(cursor);
          return CXVisit_Continue;
        }
      };

  private Libclang() {}

  /**
   * Creating an index replaces the JVM's signal handlers, unless the environment has
   * LIBCLANG_DISABLE_CRASH_RECOVERY. So it happens once, and they are put back at once.
   */
  private static CXIndex createIndex() {
    // All that is slow on first use happens before, so that other threads are exposed only briefly.
    LLVM.LLVMInitializeAllTargets();
    LLVM.LLVMInitializeAllTargetMCs();
    LLVM.LLVMInitializeAllAsmPrinters();
    LLVM.LLVMInitializeAllAsmParsers();
    clang_disposeIndex(new CXIndex());
    clang_toggleCrashRecovery(0);
    CXIndex index = clang_createIndex(0, 0);
    clang_toggleCrashRecovery(0);
    return index;
  }

  static List<CXCursor> children(CXCursor parent, Predicate<CXCursor> wanted) {
    return visit(wanted, () -> clang_visitChildren(parent, CHILDREN, null));
  }

  /** The fields of a struct, also of an instance of a template. */
  static List<CXCursor> fields(CXType struct) {
    return visit(field -> true, () -> clang_Type_visitFields(struct, FIELDS, null));
  }

  static List<CXCursor> bases(CXType struct) {
    return visit(base -> true, () -> clang_visitCXXBaseClasses(struct, FIELDS, null));
  }

  private static List<CXCursor> visit(Predicate<CXCursor> wanted, Runnable traversal) {
    Visit visit = new Visit(wanted, new ArrayList<>());
    VISIT.set(visit);
    traversal.run();
    VISIT.remove();
    return visit.found();
  }

  private static void collect(CXCursor cursor) {
    Visit visit = requireNonNull(VISIT.get());
    if (visit.wanted().test(cursor)) {
      // The argument lives on libclang's stack.
      visit.found().add(new CXCursor().put(cursor));
    }
  }

  /** Copies a string and frees it. */
  static String take(CXString string) {
    String text = text(string);
    clang_disposeString(string);
    string.close();
    return text;
  }

  static String text(CXString string) {
    BytePointer characters = clang_getCString(string);
    return characters == null ? "" : characters.getString(UTF_8);
  }
}
