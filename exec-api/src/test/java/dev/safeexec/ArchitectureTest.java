package dev.safeexec;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.safeexec.command.EngineInfo;
import dev.safeexec.internal.os.Engine;
import dev.safeexec.testing.Jvm;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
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
  /** A package may use its own area and the rows below. An area includes its subpackages. */
  private static final List<Set<String>> ROWS =
      List.of(
          Set.of(""),
          Set.of("pool", "cluster", "service", "commons"),
          Set.of("internal.supervise", "internal.net"),
          Set.of("internal.fork"),
          Set.of("fork"),
          Set.of("internal.ipc"),
          Set.of("internal.command"),
          Set.of("command"),
          Set.of("sandbox", "validate", "lint"),
          Set.of("internal.run"),
          Set.of("internal.os"),
          Set.of("internal.base"));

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
  void eachAreaUsesOnlyTheRowsBelowIt() {
    var upward = new ArrayList<String>();
    for (JavaClass type : library) {
      for (var dependency : type.getDirectDependenciesFromSelf()) {
        JavaClass target = dependency.getTargetClass().getBaseComponentType();
        if (target.getName().startsWith("dev.safeexec.")
            && !area(target).equals(area(type))
            && row(target) <= row(type)) {
          upward.add(dependency.getDescription());
        }
      }
    }
    assertThat(upward).isEmpty();
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(library);
  }

  @Test
  void onlyEngineInfoAndMessagesAskAnEngineForItsName() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..internal.os..", "..internal.run.start")
        .and()
        .doNotHaveSimpleName("EngineInfo")
        .should()
        .callMethod(Engine.class, "name")
        .orShould()
        .callMethod(EngineInfo.class, "name")
        .check(library);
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
        .haveFullyQualifiedName("java.lang.foreign.Linker")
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
        .noneMatch(name -> name.contains(".internal"));
  }

  @Test
  void noPublicOrProtectedSignatureNamesGuavaOrAnInternalType() {
    List<String> exported = exported();
    var signatures = new ArrayList<String>();
    for (JavaClass imported : library) {
      if (exported.contains(imported.getPackageName()) && isVisible(imported)) {
        Class<?> type = imported.reflect();
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
          Stream.of(at.getDeclaredMethods(), at.getDeclaredConstructors())
              .flatMap(Stream::of)
              .filter(ArchitectureTest::isInherited)
              .map(Executable::toGenericString)
              .forEach(signatures::add);
          Stream.of(at.getDeclaredFields())
              .filter(ArchitectureTest::isInherited)
              .map(Field::toGenericString)
              .forEach(signatures::add);
          signatures.add(at.getGenericSuperclass() + " " + List.of(at.getGenericInterfaces()));
        }
      }
    }
    assertThat(signatures)
        .isNotEmpty()
        .filteredOn(
            signature -> signature.matches(".*(com\\.google\\.common|safeexec\\.internal)\\..*"))
        .isEmpty();
  }

  private static boolean isInherited(Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  private static boolean isVisible(JavaClass type) {
    return (type.reflect().getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
  }

  private static List<String> exported() {
    return ModuleFinder.of(JAR).find("dev.safeexec").orElseThrow().descriptor().exports().stream()
        .filter(export -> !export.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .toList();
  }

  private static String area(JavaClass type) {
    return type.getPackageName().replaceFirst("^dev\\.safeexec\\.?((internal\\.)?[a-z]*).*", "$1");
  }

  private static int row(JavaClass type) {
    return IntStream.range(0, ROWS.size())
        .filter(row -> ROWS.get(row).contains(area(type)))
        .findFirst()
        .orElse(-1);
  }
}
