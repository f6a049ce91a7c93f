package dev.safeexec.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task gives the same answer in a fork as in its parent, unless the fork is told otherwise. */
@LeakChecked
@Tag("one-engine")
class InheritanceTest {
  static final class Describer implements ForkMain<Void, String> {
    static String describe() {
      return String.join(
          " ",
          ZoneId.systemDefault().getId(),
          Locale.getDefault().toLanguageTag(),
          Locale.getDefault(Locale.Category.FORMAT).toLanguageTag(),
          Charset.defaultCharset().name(),
          new File(System.getProperty("java.io.tmpdir")).getAbsolutePath());
    }

    @Override
    public void run(Channel<Void, String> parent) {
      parent.send(describe());
    }

    public static void main(String[] args) {
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
      Locale.setDefault(Locale.forLanguageTag("sr-Latn-RS"));
      Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("th-TH-u-nu-thai"));
      System.out.println(describe());
      var builder = Fork.of(Describer.class).jvmOptions(Quick.OPTIONS);
      try (var fork = builder.start()) {
        System.out.println(fork.receive());
      }
      builder.jvmOptions("-Duser.language=fr", "-Dfile.encoding=UTF-8");
      builder.command(java -> java.env("TZ", "Europe/Oslo").env("TMPDIR", "/tmp"));
      try (var fork = builder.start()) {
        System.out.println(fork.receive());
      }
    }
  }

  @Test
  void zoneLocaleCharsetAndTemporaryDirectoryAreTheParentsUnlessSetForTheFork(@TempDir Path tmp)
      throws Exception {
    List<String> lines =
        Jvm.of(Describer.class).options("-Dfile.encoding=KOI8-R", "-Djava.io.tmpdir=" + tmp).run();
    String parents = "Asia/Tokyo sr-Latn-RS th-TH-u-nu-thai KOI8-R " + tmp;
    assertThat(lines.subList(0, 2)).containsExactly(parents, parents);
    assertThat(lines.get(2))
        .startsWith("Europe/Oslo fr")
        .endsWith("UTF-8 /tmp")
        .doesNotContain("RS", "TH");
  }

  static final class InAsciiLocale {
    public static void main(String[] args) {
      try (var fork = Puppet.builder().jvmOptions("-Dcity=日本 *").start()) {
        System.out.println(Puppet.ask(fork, Puppet.Act.PROPERTY.of("city")).equals("日本 *"));
      }
    }
  }

  @Test
  void propertyThatTheLauncherCannotReadArrivesExactly() throws Exception {
    Jvm parent =
        Jvm.of(InAsciiLocale.class).with(builder -> builder.environment().put("LC_ALL", "C"));
    assertThat(parent.run()).containsExactly("true");
  }
}
