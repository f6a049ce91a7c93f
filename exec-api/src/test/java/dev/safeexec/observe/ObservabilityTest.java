package dev.safeexec.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import dev.safeexec.command.Result;
import dev.safeexec.command.RunEvent;
import dev.safeexec.command.RunEvent.Outcome;
import dev.safeexec.command.RunListener;
import dev.safeexec.command.Source;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LeakChecked
@Tag("one-engine")
class ObservabilityTest {
  private final List<RunEvent> events = new CopyOnWriteArrayList<>();

  @Test
  void listenerHearsOfTheRunBeforeItReturns() {
    Result result =
        Command.shell("cat; printf ab >&2").stdin(Source.text("12345")).listener(events::add).run();

    assertThat(events)
        .containsExactly(
            new RunEvent(
                "/bin/sh",
                result.pid(),
                result.duration(),
                Outcome.SUCCESS,
                0,
                5,
                5,
                2,
                Optional.empty(),
                "",
                result.usage()));
  }

  @Test
  void eachWayOfWaitingReportsOnce() {
    Command echo = Command.of("echo", "hi").listener(events::add);
    for (int round = 0; round < 50; round++) {
      echo.runAsync().join();
      echo.spawn().waitFor();
      assertThat(echo.spawn().stdout().lines().count()).isEqualTo(1);
      assertThat(events).hasSize(3 * (round + 1));
    }
  }

  @Test
  void eachEndingHasItsOutcome() {
    for (Command failing :
        List.of(
            Command.of("false"),
            Command.of("sleep", "60").timeout(Duration.ofMillis(20)),
            Command.of("yes"),
            Command.of("missing-program --password=hunter2"))) {
      assertThatThrownBy(failing.listener(events::add)::run).isInstanceOf(ExecException.class);
    }
    assertThatThrownBy(
            Command.of("rm").policy(Policy.of("git", git -> git)).listener(events::add)::run)
        .isInstanceOf(ArgumentRejectedException.class);
    Command.of("sleep", "60").listener(events::add).spawn().stop();

    assertThat(events)
        .extracting(RunEvent::outcome)
        .containsExactly(
            Outcome.FAILED,
            Outcome.TIMEOUT,
            Outcome.OUTPUT_LIMIT,
            Outcome.NOT_STARTED,
            Outcome.REFUSED,
            Outcome.STOPPED);
    assertThat(events.toString()).doesNotContain("hunter2");
  }

  @Test
  void pipelineReportsEachStage() {
    Command.of("echo", "hi").pipeTo(Command.of("cat")).listener(events::add).run();

    assertThat(events)
        .extracting(RunEvent::program, RunEvent::stdoutBytes)
        .containsExactly(tuple("echo", 0L), tuple("cat", 3L));
  }

  @Test
  void registeredListenerHearsOfEveryRunUntilUnregistered() {
    RunListener listener = events::add;
    RunListener.register(listener);
    try {
      Exec.file("true");
    } finally {
      RunListener.unregister(listener);
    }
    Exec.file("echo");

    assertThat(events).extracting(RunEvent::program).containsExactly("true");
  }

  @Test
  void throwingListenerAffectsNeitherTheRunNorOtherListeners() {
    List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    RuntimeException broken = new IllegalStateException("broken");
    Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> uncaught.add(e));
    try {
      Command.of("true")
          .listener(event -> {
            throw broken;
          })
          .listener(events::add)
          .run();
    } finally {
      Thread.currentThread().setUncaughtExceptionHandler(null);
    }

    assertThat(uncaught).containsExactly(broken);
    assertThat(events).hasSize(1);
  }

  @Test
  void debugLineAndJfrEventHoldNoArgument(@TempDir Path directory) throws Exception {
    Path log = directory.resolve("log");
    Path recording = directory.resolve("run.jfr");
    Path config =
        Files.writeString(
            directory.resolve("logging.properties"),
            String.join(
                "\n",
                "dev.safeexec.level=FINE",
                "handlers=java.util.logging.FileHandler",
                "java.util.logging.FileHandler.pattern=" + log));

    Jvm.of(OneRun.class)
        .options(
            "-Djava.util.logging.config.file=" + config,
            "-XX:StartFlightRecording:filename=" + recording)
        .run();

    assertThat(Files.readString(log))
        .containsPattern(
            "echo pid=\\d+ outcome=SUCCESS exit=0 millis=\\d+ stdin=0 stdout=8 stderr=0")
        .doesNotContain("hunter2");
    List<RecordedEvent> runs =
        RecordingFile.readAllEvents(recording).stream()
            .filter(event -> event.getEventType().getName().equals("dev.safeexec.Run"))
            .toList();
    assertThat(runs)
        .extracting(
            run -> run.getString("program"),
            run -> run.getString("outcome"),
            run -> run.getLong("stdoutBytes"))
        .containsExactly(tuple("echo", "SUCCESS", 8L));
    assertThat(runs.get(0).getDuration()).isPositive();
    assertThat(runs.toString()).doesNotContain("hunter2");
  }

  @Test
  void plainRunLoadsNoObserverAndNoGuava() throws Exception {
    List<String> loaded = Jvm.of(OneRun.class).options("-Xlog:class+load").run();

    assertThat(loaded)
        .anyMatch(line -> line.contains("dev.safeexec.internal.run.Run "))
        .noneMatch(line -> line.matches(".* (jdk\\.jfr|com\\.google|.*DebugLog|.*FlightRecord).*"));
  }

  static final class OneRun {
    private OneRun() {}

    public static void main(String[] args) {
      Exec.file("echo", "hunter2");
    }
  }
}
