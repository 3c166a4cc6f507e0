package heddle.bench;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A way to compile a program, and the target that Heddle annotates it for first, if any. */
enum Toolchain {
  SERIAL("", "gcc"),
  CLANG("", "clang-19"),
  OPENMP("openmp", "gcc -fopenmp -foffload=disable"),
  OPENMP_CLANG("openmp", "clang-19 -fopenmp"),
  AUTOPAR("", "gcc -ftree-parallelize-loops={threads} -foffload=disable"),
  POLLY("", "clang-19 -mllvm -polly -mllvm -polly-parallel -lgomp"),
  OPENACC(
      "openacc",
      "gcc -fopenacc -no-pie -foffload=nvptx-none -foffload-options=-misa=sm_80"
          + " -foffload-options=-lm -DBENCH_DRIVER -Wl,--export-dynamic-symbol=dlsym"),
  OPENMP_GPU(
      "openmp-gpu",
      "clang-19 -fopenmp --offload-arch={gpu} --cuda-path={cuda}"
          + " --libomptarget-nvptx-bc-path=/usr/lib/llvm-19/lib -DBENCH_DRIVER"
          + " -Wl,--export-dynamic-symbol=dlsym"),
  CUDA(
      "cuda",
      "{cuda}/bin/nvcc -arch={gpu} -DBENCH_CUDA -Xlinker --wrap=cudaFuncGetAttributes"
          + " -Xlinker --wrap=cudaMalloc,--wrap=cudaFree,--wrap=cudaMemcpy,--wrap=cudaMemcpy2D");

  /**
   * What the programs are built for.
   *
   * @param cpu as for {@code -march}
   * @param gpu such as {@code sm_90}
   * @param cuda where CUDA's tools are
   */
  record Machine(String cpu, int threads, String gpu, Path cuda) {}

  private final String target;
  private final String template;

  Toolchain(String target, String template) {
    this.target = target;
    this.template = template;
  }

  static Toolchain named(String name) {
    List<String> names = Stream.of(values()).map(Toolchain::label).toList();
    if (!names.contains(name)) {
      throw new BenchException("no toolchain is named '" + name + "'; there are " + names);
    }
    return values()[names.indexOf(name)];
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Optional<String> target() {
    return Optional.of(target).filter(name -> !name.isEmpty());
  }

  /** The compiler and its flags. */
  List<String> command(Machine machine) {
    String arch = (this == CUDA ? "-Xcompiler " : "") + "-march={cpu}";
    return Splitter.on(' ')
        .splitToStream(template + " -O3 " + arch)
        .map(
            word ->
                word.replace("{threads}", Integer.toString(machine.threads()))
                    .replace("{cpu}", machine.cpu())
                    .replace("{gpu}", machine.gpu())
                    .replace("{cuda}", machine.cuda().toAbsolutePath().toString()))
        .toList();
  }
}
