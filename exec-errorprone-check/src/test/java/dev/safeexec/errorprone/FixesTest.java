package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FixesTest {
  private static final String PATCH =
      Compilation.ERRORS
          + " -XepPatchChecks:ShellInjection,SplitCommandString -XepPatchLocation:IN_PLACE";

  static final String WRAPPERS =
      """
      public class Shell {
        public static void run(String script) throws Exception {
          new ProcessBuilder("sh", "-c", script).start();
        }

        public static void runInBash(int seconds, String script) throws Exception {
          new ProcessBuilder("bash", "-c", script).start();
        }

        public static void quietly(String script) throws Exception {
          inZsh(script);
        }

        public static void loudly(String script) throws Exception {
          inZsh(script);
        }

        private static void inZsh(String script) throws Exception {
          new ProcessBuilder("zsh", "-c", script).start();
        }

        public static void launch(final String line) throws Exception {
          Runtime.getRuntime().exec(line);
        }
      }
      """;

  @TempDir Path directory;

  @TestFactory
  Stream<DynamicTest> fixedCodeAgreesOnOrdinaryValuesAndPassesAwkwardOnesWhole() throws Exception {
    Path source =
        Files.copy(
            Compilation.RESOURCES.resolve("fixes/Runs.java"), directory.resolve("Runs.java"));
    Class<?> original = load(source, "original", "-Xep:ShellInjection:OFF");
    Compilation.of(directory, PATCH, source);
    Class<?> fixed = load(source, "fixed", Compilation.ERRORS);
    return Arrays.stream(original.getDeclaredMethods())
        .filter(method -> java.lang.reflect.Modifier.isPublic(method.getModifiers()))
        .map(before ->
            dynamicTest(
                before.getName(),
                () -> compare(before, fixed.getMethod(before.getName(), String.class))));
  }

  private static void compare(Method before, Method after) throws Exception {
    for (String ordinary : List.of("main", "docs/a-1.txt")) {
      assertThat((String) after.invoke(null, ordinary))
          .contains("[" + ordinary + "]")
          .isEqualTo(before.invoke(null, ordinary));
    }
    for (String awkward : List.of("two  words", "it's \"quoted\"", "a; echo $HOME `true` * \\")) {
      assertThat((String) after.invoke(null, awkward)).contains("[" + awkward + "]");
    }
  }

  private Class<?> load(Path source, String name, String flags) throws Exception {
    Path output = Files.createDirectory(directory.resolve(name));
    assertThat(Compilation.of(output, flags, source).messages())
        .as(Files.readString(source))
        .isEmpty();
    return new URLClassLoader(new URL[] {output.toUri().toURL()}, getClass().getClassLoader())
        .loadClass("Runs");
  }

  @Test
  void fixesReadAsAPersonWouldWriteThem() throws IOException {
    Path source = directory.resolve("Sample.java");
    String code =
        """
        import org.testcontainers.containers.GenericContainer;

        class Sample {
          void run(String branch, String f, String p, GenericContainer<?> container) throws Exception {
        %s  }
        }
        """;
    String before =
        """
            Runtime.getRuntime().exec("git log " + branch);
            new ProcessBuilder("sh", "-c", "convert " + f + " out.png");
            String script = "grep '" + p + "' Отчёт | wc -l";
            new ProcessBuilder("sh", "-c", script);
            container.withCommand("redis-server --dir " + f);
        """;
    String after =
        """
            Runtime.getRuntime().exec(new String[] {"git", "log", branch});
            new ProcessBuilder("convert", f, "out.png");
            new ProcessBuilder("sh", "-c", "grep \\"$1\\" Отчёт | wc -l", "sh", p);
            container.withCommand("redis-server", "--dir", f);
        """;
    Files.writeString(source, code.formatted(before).replace("\n", "\r\n"));

    Compilation.of(directory, PATCH, source);

    assertThat(Files.readString(source)).isEqualTo(code.formatted(after).replace("\n", "\r\n"));
  }

  @Test
  void aPublicWrapperIsDeclaredWithTheLibrarysAnnotation() throws IOException {
    Path source = Files.writeString(directory.resolve("Shell.java"), WRAPPERS);

    Compilation.of(directory, PATCH, source);

    assertThat(source)
        .content()
        .contains("import dev.safeexec.lint.ShellScript;", "run(@ShellScript String script)")
        .contains("launch(@CommandString final String line)");
    assertThat(Compilation.of(directory, Compilation.ERRORS, source).messages()).isEmpty();
  }

  @Test
  void noFixIsOfferedWhereTheMeaningIsInDoubt() throws IOException {
    Path source = Compilation.RESOURCES.resolve("fixes/InDoubt.java");
    long calls =
        Files.readAllLines(source).stream()
            .filter(line -> line.matches(" +(new |Runtime|CommandLine|ant\\.).*"))
            .count();

    List<String> messages = Compilation.of(directory, Compilation.ERRORS, source).messages();

    assertThat(messages).hasSize((int) calls);
    assertThat(messages).filteredOn(message -> message.contains("Did you mean")).isEmpty();
  }
}
