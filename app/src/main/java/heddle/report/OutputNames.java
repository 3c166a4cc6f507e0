package heddle.report;

/** The names that CUDA output takes from its input's path. */
public final class OutputNames {
  private OutputNames() {}

  /** That of an output which has kernels itself. */
  public static String cuda(String path) {
    return withEnding(path, ".cu");
  }

  /** That of the kernels beside a file of C. */
  public static String kernels(String path) {
    return withEnding(path, "_kernels.cu");
  }

  public static String withEnding(String path, String ending) {
    int dot = path.lastIndexOf('.');
    return (dot > path.lastIndexOf('/') ? path.substring(0, dot) : path) + ending;
  }
}
