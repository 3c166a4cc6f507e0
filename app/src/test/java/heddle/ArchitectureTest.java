package heddle;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import heddle.api.Verifier;
import heddle.clang.Confinement;
import heddle.syntax.SourceText;
import org.junit.jupiter.api.Test;

/** Data flows one way through the modules, and foreign code stays in one of them. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("heddle");

  @Test
  void eachModuleUsesOnlyThoseBeforeItAndOnlyAppUsesNative() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("model")
        .definedBy(module("model"))
        .layer("native")
        .definedBy(module("native"))
        .layer("analysis")
        .definedBy(module("analysis"))
        .layer("reconstruct")
        .definedBy(module("reconstruct"))
        .layer("app")
        .definedBy(module("app"))
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("native")
        .mayOnlyAccessLayers("model")
        .whereLayer("analysis")
        .mayOnlyAccessLayers("model")
        .whereLayer("reconstruct")
        .mayOnlyAccessLayers("model", "analysis")
        .check(CLASSES);
  }

  @Test
  void onlyNativesPackagesCallForeignCode() {
    noClasses()
        .that()
        .resideOutsideOfPackages("heddle.clang..", "heddle.llvm..", "heddle.z3..", "heddle.isl..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.bytedeco..", "com.microsoft.z3..", "com.sun.jna..")
        .check(CLASSES);
  }

  @Test
  void theCommandLineReachesTheDriverOnlyThroughTheApi() {
    noClasses()
        .that()
        .resideInAnyPackage("heddle.cli..", "heddle.report..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("heddle.driver..")
        .check(CLASSES);
  }

  @Test
  void theCommandLineReadsProjectsOnlyThroughTheApi() {
    noClasses()
        .that()
        .resideInAnyPackage("heddle.cli..", "heddle.report..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("heddle.project..")
        .check(CLASSES);
  }

  @Test
  void theServerReachesTheAnalysisOnlyThroughTheApi() {
    classes()
        .that()
        .resideInAPackage("heddle.server..")
        .should()
        .onlyDependOnClassesThat(
            resideOutsideOfPackage("heddle..")
                .or(
                    resideInAnyPackage(
                        "heddle.server..", "heddle.api..", "heddle.report..", "heddle.files.."))
                .or(belongToAnyOf(Confinement.class, SourceText.class)))
        .check(CLASSES);
  }

  /** The verifier builds and runs a program, and a client's must never be. */
  @Test
  void theServerNeitherVerifiesNorStartsAProgram() {
    noClasses()
        .that()
        .resideInAPackage("heddle.server..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Verifier.class, ProcessBuilder.class, Process.class)
        .check(CLASSES);
  }

  /** Going by where a class was built puts a new package under the rules without naming it. */
  private static DescribedPredicate<JavaClass> module(String name) {
    return describe(
        name,
        type ->
            type.getSource()
                .map(source -> source.getUri().toString())
                .filter(
                    uri ->
                        uri.contains("/" + name + "/target/")
                            || uri.contains("/heddle/heddle-" + name + "/"))
                .isPresent());
  }
}
