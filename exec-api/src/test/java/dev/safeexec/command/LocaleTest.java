package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.validate.ArgumentRejectedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text outside ASCII arrives as UTF-8 or is refused, in any locale, and never becomes "?". */
@LeakChecked
class LocaleTest {
  private static final String UTF_8_BYTES = "c3a9d18ff09f9880";

  @ParameterizedTest
  @CsvSource({"C, COMPAT", "C, UTF-8", "C.UTF-8, UTF-8", "C.UTF-8, ISO-8859-1"})
  void textArrivesOrIsRefused(String locale, String fileEncoding, @TempDir Path dir)
      throws Exception {
    shell("echo dashed >-n; mkdir sub; echo named >\"sub/$(printf '\\303\\251')\"")
        .directory(dir)
        .run();
    Jvm jvm =
        Jvm.of(Sends.class)
            .under("sh", "-c", "RAW=$(printf 'a\\377\\303\\251') exec \"$@\"", "sh")
            .with(builder -> builder.directory(dir.toFile()).environment().put("LC_ALL", locale));
    if (!fileEncoding.equals("COMPAT")) {
      jvm.options("-Dfile.encoding=" + fileEncoding);
    }
    List<String> output = jvm.run();

    boolean mustArrive =
        onLinuxEngine() || (locale.equals("C.UTF-8") && fileEncoding.equals("UTF-8"));
    List<String> exact = List.of(UTF_8_BYTES, UTF_8_BYTES, hex("named\n"));
    for (int i = 0; i < exact.size(); i++) {
      assertThat(output.get(i))
          .as("%s", output)
          .isIn(exact.get(i), mustArrive ? exact.get(i) : "refused");
    }
    assertThat(output.subList(3, output.size()))
        .containsExactly("61ffc3a9", "61ffc3a9", "61ffc3a9", hex("dashed\n"), UTF_8_BYTES, "true");
  }

  @Test
  @Tag("one-engine")
  void aMissingInterpreterIsNamedWhenTheLocaleCannotSpellTheScript(@TempDir Path dir)
      throws Exception {
    shell("f=$(printf '\\303\\251'); echo '#!/no/such/shell' >\"$f\"; chmod +x \"$f\"")
        .directory(dir)
        .run();
    Jvm jvm = Jvm.of(Starts.class).with(builder -> builder.environment().put("LC_ALL", "C"));
    assertThat(String.join("\n", jvm.run(dir.toString())))
        .contains("its interpreter /no/such/shell was not found");
  }

  static final class Starts {
    public static void main(String[] args) {
      try {
        Exec.file(args[0] + "/é");
      } catch (StartException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(UTF_8));
  }

  static final class Sends {
    public static void main(String[] args) throws IOException {
      String text = "éя😀";
      Path named;
      try (var entries = Files.list(Path.of("sub"))) {
        named = entries.findFirst().orElseThrow();
      }
      print(() -> Command.of("printf", "%s", text));
      print(() -> shell("printf %s \"$TEXT\"").env("TEXT", text));
      print(() -> Command.of("cat").arg(named));

      Command inherited = shell("printf %s \"$RAW\"");
      print(() -> inherited);
      print(() -> inherited.env("OTHER", "value"));
      print(() -> inherited.cleanEnv("RAW"));
      print(() -> Command.of("cat").arg(Path.of("-n")));
      Command cat = Command.of("cat").stdin(Source.text(text));
      print(() -> cat);
      System.out.println(cat.run().stdout().text().equals(text));
    }

    private static void print(Supplier<Command> command) {
      try {
        System.out.println(HexFormat.of().formatHex(command.get().run().stdout().bytes()));
      } catch (ArgumentRejectedException e) {
        System.out.println("refused");
      }
    }
  }
}
