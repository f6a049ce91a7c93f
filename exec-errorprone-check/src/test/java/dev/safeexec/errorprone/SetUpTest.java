package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.support.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.tools.Diagnostic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SetUpTest {
  @TempDir Path directory;

  @Test
  void twoChecksAreErrorsAndOneIsAWarning() throws IOException {
    Compilation compilation =
        Compilation.ofMembers(
            directory,
            Compilation.ALL,
            """
            void run(String v) throws Exception {
              new ProcessBuilder("sh", "-c", v);
              Runtime.getRuntime().exec(v);
              new ProcessBuilder("git", "clone", v);
            }
            """);

    assertThat(compilation.succeeded()).isFalse();
    assertThat(
            compilation.reports().stream()
                .sorted(Comparator.comparingLong(Compilation.Report::line))
                .map(Compilation.Report::kind))
        .containsExactly(Diagnostic.Kind.ERROR, Diagnostic.Kind.ERROR, Diagnostic.Kind.WARNING);
  }

  @Test
  void aFlagThatCannotBeReadFailsTheBuildAndSaysHowToWriteIt() throws IOException {
    Compilation compilation =
        Compilation.ofMembers(
            directory,
            Compilation.ERRORS + " -XepOpt:ShellInjection:Methods=com.example.Shell.run",
            "");

    assertThat(compilation.succeeded()).isFalse();
    assertThat(compilation.messages())
        .singleElement()
        .asString()
        .contains("\"com.example.Shell.run\"", "com.example.Class#method");
  }

  @Test
  void eachEntryThatMatchesNothingGetsAWarningWithTheReason() throws IOException {
    Compilation compilation =
        Compilation.ofMembers(
            directory,
            Compilation.ERRORS
                + " -XepOpt:ShellInjection:Methods=Sample#run,Sample.Job#new,Sample$Job#<init>:0,"
                + "org.apache.tools.ant.Task#log,Sampel#run,Sample#rnu,Sample#run:0,Sample#run:2"
                + " -XepOpt:SplitCommandString:Methods=Sample#count,Sample.Job#run",
            """
            void run(int seconds, String script) {}
            void count(int n) {}
            static class Job extends Sample { Job(String script) {} }
            """);

    assertThat(compilation.succeeded()).isTrue();
    assertThat(compilation.reports()).allMatch(each -> each.kind() == Diagnostic.Kind.WARNING);
    assertThat(compilation.messages())
        .satisfiesExactly(
            each -> assertThat(each).contains("\"Sampel#run\"", "matches nothing", "no class"),
            each -> assertThat(each).contains("\"Sample#rnu\"", "no method rnu"),
            each -> assertThat(each).contains("\"Sample#run:0\"", "counted from 0"),
            each -> assertThat(each).contains("\"Sample#run:2\"", "counted from 0"),
            each -> assertThat(each).contains("\"Sample#count\"", "SplitCommandString:Methods"),
            each -> assertThat(each).contains("\"Sample.Job#run\"", "Name Sample instead"));
  }

  @Test
  void anAnnotationIsReadFromAClassFile() throws IOException {
    Path library =
        Files.writeString(
            directory.resolve("Library.java"),
            "class Library { @interface ShellScript {} static void run(@ShellScript String script) {} }");
    Compilation.of(directory, Compilation.ERRORS, library);
    Files.delete(library);

    assertThat(
            Compilation.ofMembers(
                    directory, Compilation.ERRORS, "void f(String v) { Library.run(v); }")
                .messages())
        .singleElement()
        .asString()
        .contains("Library.run");
  }

  @Test
  void everyRowOfProgramsUsesKnownColumns() {
    Set<String> columns =
        new HashSet<>(
            Tables.words(
                "skip then sub assignments interpreter once shell posix long windows plus bundled harmless guard with keys keyed evaluated others until"));
    Arrays.stream(Program.Option.values())
        .forEach(option -> columns.add(Ascii.toLowerCase(option.name())));
    List<String> names = new ArrayList<>();

    for (String row : Tables.rows("programs.txt")) {
      names.addAll(Tables.words(row.substring(0, row.indexOf(':'))));
      for (String column : Tables.WORDS.split(row.substring(row.indexOf(':') + 1))) {
        assertThat(column.replaceAll("=.*", "")).as(row).isIn(columns);
      }
    }

    assertThat(names).doesNotHaveDuplicates();
  }
}
