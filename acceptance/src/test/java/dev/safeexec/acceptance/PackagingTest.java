package dev.safeexec.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Command;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
  void fakesWorkOnTheModulePathWithoutJunit(@TempDir Path dir) throws Exception {
    Path info =
        Files.writeString(
            dir.resolve("module-info.java"), "module app { requires dev.safeexec.testing; }");
    Path main =
        Files.writeString(
            dir.resolve("Main.java"),
            """
            package app;
            class Main {
              public static void main(String[] args) {
                try (var programs = dev.safeexec.testing.FakePrograms.open()) {
                  programs.on("absent").stdout("faked in " + programs.getClass().getModule());
                  System.out.print(dev.safeexec.Exec.file("absent").stdout().text());
                }
              }
            }
            """);
    String modules =
        Stream.concat(
                Stream.of(
                        dir.resolve("out"),
                        Published.jar("exec-api", ""),
                        Published.jar("exec-testing", ""))
                    .map(Path::toString),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                    .filter(jar -> jar.matches(".*\\b(guava|failureaccess|jspecify)-[^/]*\\.jar")))
            .collect(Collectors.joining(File.pathSeparator));
    Path bin = Path.of(System.getProperty("java.home"), "bin");
    Command.of(bin.resolve("javac"), "-p", modules, "-d")
        .arg(dir.resolve("out"))
        .arg(info)
        .arg(main)
        .run();
    assertThat(
            Command.of(bin.resolve("java"), "-p", modules, "-m", "app/app.Main")
                .run()
                .stdout()
                .text())
        .isEqualTo("faked in module dev.safeexec.testing");
  }

  @Test
  void moduleExportsThePublicPackagesOnly() {
    assertThat(library().exports())
        .allSatisfy(exports ->
            assertThat(exports.targets())
                .as(exports.source())
                .isEqualTo(
                    exports.source().contains(".internal")
                        ? Set.of("dev.safeexec.testing")
                        : Set.of()))
        .map(exports -> exports.source().replace("dev.safeexec", ""))
        .contains(
            "",
            ".cluster",
            ".command",
            ".commons",
            ".fork",
            ".lint",
            ".pool",
            ".sandbox",
            ".validate");
  }

  private static ModuleDescriptor library() {
    var finder = ModuleFinder.of(Published.jar("exec-api", ""));
    return finder.find("dev.safeexec").orElseThrow().descriptor();
  }
}
