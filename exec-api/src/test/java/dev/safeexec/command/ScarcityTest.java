package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Resources;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Little memory and few descriptors lead to a clear error at worst. */
@LeakChecked
class ScarcityTest {
  /** Set {@code -Dsafeexec.stream.bytes=10000000000} for the full form. */
  private static final long STREAM_BYTES = Long.getLong("safeexec.stream.bytes", 200_000_000);

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void muchMoreThanTheHeapStreamsThroughIt() throws Exception {
    String all = Long.toString(STREAM_BYTES);
    assertThat(Jvm.of(Streams.class).options("-Xmx64m").run(all))
        .containsExactly(all, all, all, "done", "overflow", "overflow");
  }

  static final class Streams {
    public static void main(String[] args) throws IOException {
      Command text = Command.of("yes", "x".repeat(99)).pipeTo(Command.of("head", "-c", args[0]));
      System.out.println(text.spawn().stdout().lines().mapToLong(line -> line.length() + 1).sum());
      System.out.println(
          text.spawn().stdout().stream().transferTo(OutputStream.nullOutputStream()));
      var consumed = new AtomicLong();
      text.stdout(Sink.lines(line -> consumed.addAndGet(line.length() + 1))).runAsync().join();
      System.out.println(consumed);
      shell("head -c 200000000 /dev/zero >&2; echo done")
          .spawn()
          .stdout()
          .lines()
          .forEach(System.out::println);
      overflow(() -> Exec.file("yes"));
      overflow(() -> Exec.spawn("cat", "/dev/zero").stdout().lines().count());
    }

    private static void overflow(Supplier<?> endless) {
      try {
        System.out.println(endless.get());
      } catch (OutputLimitException expected) {
        System.out.println("overflow");
      }
    }
  }

  @Test
  void aCaptureThatOutgrowsTheHeapFailsAndKeepsItsTail() throws Exception {
    assertThat(Jvm.of(Greedy.class).options("-Xmx64m").run())
        .containsExactly("OutOfMemoryError 4096", "hi");
  }

  static final class Greedy {
    public static void main(String[] args) {
      try {
        Command.of("yes").maxBuffer(1 << 30).run();
      } catch (ExecIoException e) {
        System.out.println(
            e.getCause().getClass().getSimpleName() + " " + e.result().stdout().tail().length());
      }
      System.out.println(Exec.file("echo", "hi").stdout().trimmed());
    }
  }

  @Test
  void withNoDescriptorsLeftAStartFailsClearlyAndLeaksNothing() throws Exception {
    List<String> output =
        Jvm.of(Starved.class).under("sh", "-c", "ulimit -n 256; exec \"$@\"", "sh").run();
    assertThat(output)
        .containsOnly("OUT_OF_RESOURCES", "hi")
        .startsWith("OUT_OF_RESOURCES")
        .endsWith("hi");
  }

  /** Frees one descriptor at a time, so that a start fails at each of its steps in turn. */
  static final class Starved {
    public static void main(String[] args) throws IOException {
      Command echo = Command.of("cat").stdin(Source.text("hi"));
      // The classes of this test lie in a directory, where loading one takes a descriptor.
      Way.RUN.finish(echo);
      Resources before = Resources.now();
      before.awaitRestored();
      var hoard = new ArrayList<InputStream>();
      try {
        while (true) {
          hoard.add(new FileInputStream("/dev/zero"));
        }
      } catch (IOException exhausted) {
        for (int free = 0; free < 40; free++) {
          for (Way way : Way.values()) {
            attempt(way, echo);
            attempt(way, echo.pipeTo(Command.of("cat")));
          }
          hoard.remove(0).close();
        }
      }
      for (InputStream held : hoard) {
        held.close();
      }
      attempt(Way.RUN_ASYNC, echo);
      before.awaitRestored();
    }

    private static void attempt(Way way, Command command) {
      try {
        System.out.println(way.finish(command).stdout().text());
      } catch (StartException e) {
        boolean clear = e.getMessage().matches("(?s).*(descriptors|open files).*");
        System.out.println(clear ? e.reason() : e);
      }
    }
  }
}
