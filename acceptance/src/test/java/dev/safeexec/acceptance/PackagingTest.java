package dev.safeexec.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Tag("published")
class PackagingTest {
  @ParameterizedTest
  @FieldSource("dev.safeexec.acceptance.Published#MODULES")
  void pomStandsAlone(String module) throws IOException {
    assertThat(Files.readString(Published.pom(module)))
        .contains("<name>", "<description>")
        .doesNotContain("<parent>", "<build>", "${", "<scope>test</scope>");
  }

  @ParameterizedTest
  @FieldSource("dev.safeexec.acceptance.Published#MODULES")
  void jarsHaveTheirContentAndNoTimeOfTheBuild(String module) throws IOException {
    assertHolds(Published.jar(module, ""), ".class");
    assertHolds(Published.jar(module, "-sources"), ".java");
    if (System.getProperty("quick") == null) {
      assertHolds(Published.jar(module, "-javadoc"), "package-summary.html");
    }
  }

  private static void assertHolds(Path jar, String suffix) throws IOException {
    try (var zip = new ZipFile(jar.toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName)).anyMatch(name -> name.endsWith(suffix));
      List<LocalDateTime> times = zip.stream().map(ZipEntry::getTimeLocal).distinct().toList();
      assertThat(times).as(jar.toString()).containsExactly(LocalDateTime.of(2027, 1, 1, 0, 0));
    }
  }

  @Test
  void commonsExecIsOptional() throws IOException {
    assertThat(Files.readString(Published.pom("exec-api")))
        .containsPattern("(?s)>commons-exec<((?!</dependency>).)*<optional>true<");
    assertThat(library().requires())
        .filteredOn(requires -> requires.name().equals("org.apache.commons.exec"))
        .singleElement()
        .satisfies(
            r -> assertThat(r.modifiers()).containsOnly(ModuleDescriptor.Requires.Modifier.STATIC));
  }

  @Test
  void moduleExportsThePublicPackagesOnly() {
    assertThat(library().exports())
        .map(exports -> exports.source().replace("dev.safeexec", ""))
        .containsOnly(
            "", ".cluster", ".command", ".commons", ".fork", ".lint", ".pool", ".validate");
  }

  private static ModuleDescriptor library() {
    var finder = ModuleFinder.of(Published.jar("exec-api", ""));
    return finder.find("dev.safeexec").orElseThrow().descriptor();
  }
}
