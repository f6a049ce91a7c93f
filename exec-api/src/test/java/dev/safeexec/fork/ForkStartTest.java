package dev.safeexec.fork;

import static dev.safeexec.fork.Puppet.Act.ECHO;
import static dev.safeexec.fork.Puppet.Act.ENV;
import static dev.safeexec.fork.Puppet.Act.MAX_HEAP;
import static dev.safeexec.fork.Puppet.Act.PROPERTY;
import static dev.safeexec.fork.Puppet.ask;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.command.StartException;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
class ForkStartTest {
  @TempDir Path dir;

  private final List<Path> meetingPlaces = new ArrayList<>();

  private Command noteMeetingPlace(Command java) {
    Path place = Path.of(java.argv().get(1).substring(1)).getParent();
    meetingPlaces.add(place);
    try {
      assertThat(Files.getPosixFilePermissions(place)).isEqualTo(fromString("rwx------"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return java;
  }

  @Test
  void onlyTheOwnerCanReachTheChannelAndOnlyUntilItIsConnected() {
    try (var fork = Puppet.builder().command(this::noteMeetingPlace).start()) {
      assertThat(meetingPlaces.get(0)).doesNotExist();
      assertThat(ask(fork, ECHO.of("hi"))).isEqualTo("hi");
    }
  }

  @Test
  void settingsReachTheJvm() throws IOException {
    String awkward = " a \"b\" 'c' \\n \\ #d @e\tf\ng\r\f$HOME\\";
    var builder =
        Puppet.builder()
            .heap(32 << 20)
            .jvmOptions("-Dawkward=" + awkward)
            .command(java -> java.directory(dir))
            .command(java -> java.env("COLOUR", "green"));
    try (var fork = builder.start()) {
      assertThat(Long.parseLong(ask(fork, MAX_HEAP.now()))).isBetween(28L << 20, 32L << 20);
      assertThat(ask(fork, PROPERTY.of("awkward"))).isEqualTo(awkward);
      assertThat(ask(fork, PROPERTY.of("user.dir"))).isEqualTo(dir.toRealPath().toString());
      assertThat(ask(fork, ENV.of("COLOUR"))).isEqualTo("green");
      assertThat(ask(fork, PROPERTY.of("safeexec.engine")))
          .isEqualTo(System.getProperty("safeexec.engine"));
    }
  }

  @Test
  void classPathOf300KilobytesWithSpacesStartsAndLeavesNoFile() {
    Path[] entries =
        IntStream.range(0, 1500)
            .mapToObj(i -> dir.resolve("a long name ".repeat(17) + i + ".jar"))
            .toArray(Path[]::new);
    try (var fork =
        Puppet.builder().addClassPath(entries).command(this::noteMeetingPlace).start()) {
      assertThat(ask(fork, PROPERTY.of("java.class.path")))
          .hasSizeGreaterThan(300_000)
          .endsWith(entries[1499].toString());
    }
    assertThat(meetingPlaces.get(0)).doesNotExist();
  }

  @Test
  void forkLoadsNoGuava() throws IOException {
    Path log = dir.resolve("classes");
    try (var fork = Puppet.builder().jvmOptions("-Xlog:class+load:file=" + log).start()) {
      ask(fork, ECHO.now());
    }
    assertThat(Files.readString(log))
        .contains(Puppet.class.getName())
        .doesNotContain(" com.google.");
  }

  @Test
  void badJvmOptionIsReportedInTheJvmsOwnWords() {
    var builder =
        Puppet.builder()
            .jvmOptions("-Xmx1k")
            .command(this::noteMeetingPlace)
            .command(java -> java.stderr(Sink.lines(line -> {})));
    assertThatThrownBy(builder::start)
        .isInstanceOf(ForkExitException.class)
        .hasMessageContainingAll("before it was ready", "Too small maximum heap");
    assertThat(meetingPlaces.get(0)).doesNotExist();
  }

  @Test
  void missingJdkIsAStartException() {
    assertThatThrownBy(Puppet.builder().javaHome(dir).command(this::noteMeetingPlace)::start)
        .isInstanceOf(StartException.class);
    assertThat(meetingPlaces.get(0)).doesNotExist();
  }

  @Test
  void classMissingFromTheChosenClassPathIsNamed() {
    assertThatThrownBy(Puppet.builder().classPath(dir)::start)
        .hasMessageContaining("Puppet is not on the fork's class path");
  }

  static final class Unborn implements ForkMain<String, String> {
    Unborn() throws InterruptedException {
      if (Boolean.getBoolean("hang")) {
        new CountDownLatch(1).await();
      }
      throw new IllegalStateException("no licence");
    }

    @Override
    public void run(Channel<String, String> parent) {}
  }

  @Test
  void constructorsExceptionFailsTheStart() {
    assertThatThrownBy(Fork.of(Unborn.class)::start)
        .isInstanceOf(ForkExitException.class)
        .hasMessageContainingAll("before it was ready", "IllegalStateException: no licence");
  }

  @Test
  void forkThatNeverGetsReadyIsStopped() {
    var builder =
        Fork.of(Unborn.class).jvmOptions("-Dhang=true").startTimeout(Duration.ofMillis(600));
    assertThatThrownBy(builder::start)
        .isInstanceOf(ForkTimeoutException.class)
        .hasMessageContaining("startTimeout");
  }

  @Test
  void interruptedStartLeavesNothing() {
    var builder =
        Puppet.builder()
            .command(this::noteMeetingPlace)
            .command(java -> {
              Thread.currentThread().interrupt();
              return java;
            });
    assertThatThrownBy(builder::start).hasMessageMatching("(?is).*interrupted.*");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(meetingPlaces.get(0)).doesNotExist();
  }

  record Tainted(String name, Thread owner) {}

  abstract static class Abstract<T> implements ForkMain<T, String> {
    @Override
    public void run(Channel<T, String> parent) {}
  }

  static final class Unsendable extends Abstract<Tainted> {}

  static final class Needy extends Abstract<String> {
    Needy(int unused) {}
  }

  @Test
  void unusableClassesAreRefusedBeforeLaunch() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fork.of(Unsendable.class))
        .withMessageContaining("owner");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fork.of(Needy.class))
        .withMessageContaining("constructor without arguments");
  }

  @Test
  void badSettingsAreRefusedAtOnce() {
    var builder = Puppet.builder();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.heap(512))
        .withMessage("heap must be at least 4194304, not 512.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.jvmOptions("--add-opens", "java.base/java.lang=ALL-UNNAMED"));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.queueCapacity(0));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.maxMessageSize(2L << 30));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.startTimeout(Duration.ZERO));
  }
}
