package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class BaselineTest {
  private static final String LIST = "new ProcessBuilder(\"sh\", \"-c\", \"ls \" + v);";
  private static final String OLD = "void old(String v) { " + LIST + " }\n";

  @TempDir Path directory;
  private SampleProject project;
  private Path baseline;

  @BeforeEach
  void start() {
    moveTo(directory.resolve("checkout"));
  }

  private void moveTo(Path root) {
    project = new SampleProject(root);
    baseline = root.resolve("baseline.txt");
  }

  private Compilation take(String... files) throws IOException {
    return project.compile("Baseline=" + baseline + " UpdateBaseline=true", files);
  }

  private List<Long> linesReported(String... files) throws IOException {
    return project.compile("Baseline=" + baseline, files).reports().stream()
        .map(Compilation.Report::line)
        .toList();
  }

  @Test
  void takingABaselinePassesAndWritesOneReadableLineForEachFinding() throws IOException {
    project.write("src/A.java", OLD + "void get(String u) { new ProcessBuilder(\"curl\",u); }");

    assertThat(take("src/A.java")).isEqualTo(new Compilation(true, List.of()));

    assertThat(baseline)
        .hasContent(
            """
            # exec-lint baseline, version 1
            # file\tcheck\tmember\tvalue\tcode
            src/A.java\tArgumentInjection\tA.get\tu\tnew ProcessBuilder("curl", u)
            src/A.java\tShellInjection\tA.old\tv\tnew ProcessBuilder("sh", "-c", "ls " + v)
            """);
  }

  @Test
  void anOldFindingPassesAfterItIsMovedReformattedAndItsMethodRenamed() throws IOException {
    project.write("A.java", OLD);
    take("A.java");

    project.write(
        "A.java",
        """
        int added;
        void renamed(int more, String v) {
          new ProcessBuilder( // Lists it.
              "sh", "-c",\r
              "ls "+v);
        }
        """);

    assertThat(linesReported("A.java")).isEmpty();
  }

  @Test
  void aCopyOfAnOldFindingIsNew() throws IOException {
    project.write("A.java", OLD);
    take("A.java");

    project.write(
        "A.java", OLD.replace("old", "copy") + "void old(String v) { " + LIST + "\n" + LIST + "}");
    project.write("B.java", OLD);

    assertThat(linesReported("A.java", "B.java")).containsExactly(2L, 4L, 2L);
  }

  @Test
  void aMendedFindingDoesNotExcuseAnother() throws IOException {
    project.write("A.java", OLD + OLD.replace("old", "edited"));
    take("A.java");

    project.write(
        "A.java",
        "void old() {}\n"
            + OLD.replace("old", "added")
            + OLD.replace("old", "edited").replace("ls", "rm"));

    assertThat(linesReported("A.java")).containsExactly(3L, 4L);
  }

  @Test
  void anUpdateChangesOnlyTheEntriesOfCompiledAndDeletedFiles() throws IOException {
    for (String file : List.of("a/Mended.java", "a/Deleted.java", "b/Kept.java", "c/Added.java")) {
      project.write(file, OLD);
    }
    take("a/Mended.java", "a/Deleted.java", "b/Kept.java");
    project.write("a/Mended.java", "");
    Files.delete(project.root().resolve("a/Deleted.java"));

    take("a/Mended.java", "c/Added.java");

    assertThat(Files.readAllLines(baseline))
        .map(line -> line.replaceAll("\t.*", ""))
        .containsExactly(
            "# exec-lint baseline, version 1", "# file", "b/Kept.java", "c/Added.java");
  }

  @Test
  void aWrappersOldCallerPassesAndANewOneFailsWhenOnlyTheyAreRecompiled() throws IOException {
    String caller = "void call(String name) { Shell.old(\"-l \" + name); }\n";
    project.write("Shell.java", "static " + OLD);
    project.write("A.java", caller);
    take("Shell.java", "A.java");
    project.write("A.java", "\n" + caller + caller.replace("call", "added"));

    assertThat(linesReported("A.java")).containsExactly(4L);
  }

  @Test
  void aBaselineServesAnotherCheckoutWithOtherLineEndings() throws IOException {
    String file = "# 100% a+b/A.java";
    project.write(file, OLD.replace("ls", "ls Отчёт\t"));
    take(file);

    Path moved = Files.move(project.root(), directory.resolve("moved"));
    moveTo(Files.createSymbolicLink(directory.resolve("link"), moved));
    Files.writeString(baseline, "\uFEFF" + Files.readString(baseline).replace("\n", "\r\n"));

    assertThat(linesReported(moved.resolve(file).toString())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'# exec-lint baseline, version 2\n' | has version 2",
        "'<project/>' | is not a baseline",
        "'# exec-lint baseline, version 1\n\n<<<<<<< HEAD\n' | line 3"
      })
  void aFileThatCannotBeReadFailsTheBuildAndIsNotOverwritten(String text, String reason)
      throws IOException {
    project.write("A.java", OLD);
    Files.writeString(baseline, text);

    for (Compilation each :
        List.of(take("A.java"), project.compile("Baseline=" + baseline, "A.java"))) {
      assertThat(each.succeeded()).isFalse();
      assertThat(each.messages()).singleElement().asString().contains(reason, "baseline.txt");
    }
    assertThat(baseline).hasContent(text);
  }

  @ParameterizedTest
  @CsvSource({
    "Baseline=missing.txt, UpdateBaseline=true",
    "Baselin=a.txt, no setting ExecLint:Baselin",
    "UpdateBaseline=true, needs ExecLint:Baseline",
    "SarifOnly=true, needs ExecLint:Sarif",
    "UpdateBaseline=yes, true or false",
    "Sarif, needs a path"
  })
  void aWrongSettingFailsTheBuildAndSaysWhy(String setting, String reason) throws IOException {
    project.write("A.java", "");

    Compilation compilation = project.compile(setting, "A.java");

    assertThat(compilation.succeeded()).isFalse();
    assertThat(compilation.messages()).singleElement().asString().contains(reason);
  }
}
