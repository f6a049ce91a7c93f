package dev.safeexec;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.safeexec.testing.Jvm;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds the order of the packages, and keeps internals out of the public face. */
@Tag("one-engine")
class ArchitectureTest {
  /** Each package may use only itself and the rows below its own. */
  private static final List<Set<String>> ROWS =
      List.of(
          Set.of(""),
          Set.of("pool", "cluster", "commons"),
          Set.of("internal", "fork", "command", "validate", "lint"));

  private static final Path JAR = Jvm.locationOf(Exec.class);
  private static JavaClasses library;

  @BeforeAll
  static void importClasses() throws IOException {
    if (Files.isDirectory(JAR)) {
      library = new ClassFileImporter().importPath(JAR);
    } else {
      try (var jar = new JarFile(JAR.toFile())) {
        library = new ClassFileImporter().importLocations(List.of(Location.of(jar)));
      }
    }
  }

  @Test
  void everyPackageHasARow() {
    assertThat(library).isNotEmpty().allMatch(type -> row(type) >= 0);
  }

  @Test
  void theRootPackageHoldsOnlyTheFrontDoor() {
    classes()
        .that()
        .resideInAPackage("dev.safeexec")
        .should()
        .haveNameMatching("dev\\.safeexec\\.(Exec(\\$.*)?|package-info)")
        .check(library);
  }

  @Test
  void onlyTheEnginesStartProcessesOrCallNativeCode() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.safeexec.internal.os..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.sun.jna..", "java.lang.foreign..")
        .orShould()
        .dependOnClassesThat(
            describe("are ProcessBuilder", type -> type.isEquivalentTo(ProcessBuilder.class)))
        .check(library);
  }

  @Test
  void onlyTheBridgeUsesCommonsExec() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.safeexec.commons..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.commons..")
        .check(library);
  }

  @Test
  void internalPackagesAreNotExported() {
    assertThat(exported())
        .contains("dev.safeexec", "dev.safeexec.command")
        .noneMatch(name -> name.matches(".*\\.(supervise|lifecycle|engine).*"));
  }

  @Test
  void noPublicSignatureNamesGuavaOrAnInternalType() {
    List<String> exported = exported();
    var signatures = new ArrayList<String>();
    for (JavaClass imported : library) {
      if (exported.contains(imported.getPackageName()) && isVisible(imported)) {
        Class<?> type = imported.reflect();
        Stream.of(type.getMethods(), type.getConstructors())
            .flatMap(Stream::of)
            .map(Executable::toGenericString)
            .forEach(signatures::add);
        Stream.of(type.getFields()).map(Field::toGenericString).forEach(signatures::add);
      }
    }
    assertThat(signatures)
        .isNotEmpty()
        .filteredOn(
            signature ->
                signature.matches(
                    ".*(com\\.google\\.common|com\\.sun\\.jna|safeexec\\.(supervise|lifecycle|engine))\\..*"))
        .isEmpty();
  }

  private static boolean isVisible(JavaClass type) {
    return Modifier.isPublic(type.reflect().getModifiers())
        && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
  }

  private static List<String> exported() {
    return ModuleFinder.of(JAR).find("dev.safeexec").orElseThrow().descriptor().exports().stream()
        .map(ModuleDescriptor.Exports::source)
        .toList();
  }

  private static String area(JavaClass type) {
    return type.getPackageName().replaceFirst("^dev\\.safeexec\\.?([a-z]*).*", "$1");
  }

  private static int row(JavaClass type) {
    return IntStream.range(0, ROWS.size())
        .filter(row -> ROWS.get(row).contains(area(type)))
        .findFirst()
        .orElse(-1);
  }
}
