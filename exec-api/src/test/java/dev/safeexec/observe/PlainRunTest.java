package dev.safeexec.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.testing.Jvm;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Guava and the logging frameworks would each add some 20 ms to a new JVM's first command. */
class PlainRunTest {
  private static final Pattern LOGGING =
      Pattern.compile("java\\.util\\.logging\\.|java\\.lang\\.System\\$Logger|\\.logger\\.|slf4j");

  @Test
  void loadsNoGuavaAndNoLoggingOfItsOwn() throws Exception {
    List<String> loaded = classesOf(OneRun.class);
    assertThat(loaded)
        .contains("dev.safeexec.command.Result")
        .noneMatch(name -> name.startsWith("com.google."));

    // ProcessBuilder logs for itself.
    List<String> unavoidable = List.of();
    if (loaded.contains("java.lang.ProcessImpl")) {
      unavoidable = classesOf(JdkAlone.class);
    }
    assertThat(unavoidable).containsAll(loaded.stream().filter(LOGGING.asPredicate()).toList());
  }

  private static List<String> classesOf(Class<?> main) throws Exception {
    return Jvm.of(main).options("-Xlog:class+load:stdout:none").run().stream()
        .map(line -> line.split(" ", 2)[0])
        .filter(name -> !name.contains("$$Lambda"))
        .toList();
  }

  static final class OneRun {
    public static void main(String[] args) {
      Exec.file("echo", "hi").stdout().trimmed();
    }
  }

  static final class JdkAlone {
    public static void main(String[] args) throws Exception {
      new ProcessBuilder("true").start().waitFor();
    }
  }
}
