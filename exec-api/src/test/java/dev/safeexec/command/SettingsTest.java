package dev.safeexec.command;

import static dev.safeexec.command.Command.shell;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a command says of itself, and the settings that have no test class of their own. */
@LeakChecked
class SettingsTest {
  @TempDir Path dir;

  @Test
  void eachSettingCanBeReadBack() {
    Sandbox box = Sandbox.create().read(dir);
    Command command =
        Command.of("git", "gc")
            .directory(dir)
            .env("A", "1")
            .env("B", "2")
            .withoutEnv("A")
            .cleanEnv("PATH")
            .stdin(Source.text("x"))
            .stdout(Sink.file(dir))
            .timeout(ofSeconds(3))
            .okExitCodes(4)
            .label("tidy")
            .leftovers(Leftovers.WAIT)
            .stopBy(Stop.signal(Signal.INT))
            .sandbox(box)
            .limits(Limits.create().processes(9))
            .limits(Limits.create().processes(3));
    assertThat(command.argv()).containsExactly("git", "gc");
    assertThat(command.directory()).hasValue(dir);
    assertThat(command.env()).isEqualTo(Map.of("B", "2"));
    assertThat(command.removedEnv()).containsExactly("A");
    assertThat(command.keptEnv()).hasValue(Set.of("PATH"));
    assertThat(command.stdin()).hasValue(Source.text("x"));
    assertThat(command.stdout()).hasValue(Sink.file(dir));
    assertThat(command.stderr()).isEmpty();
    assertThat(command.timeout()).hasValue(ofSeconds(3));
    assertThat(command.idleTimeout()).isEmpty();
    assertThat(List.of(command.acceptsExitCode(0), command.acceptsExitCode(4)))
        .containsExactly(false, true);
    assertThat(command.label()).isEqualTo("tidy");
    assertThat(command.leftovers()).hasValue(Leftovers.WAIT);
    assertThat(command.stopBy()).hasValue(Stop.signal(Signal.INT));
    assertThat(command.sandboxes()).containsExactly(box);
    assertThat(command.limits().orElseThrow().processes()).hasValue(3);
  }

  @Test
  void aPipelineGivesEachStagesSettings() {
    Command pipeline = Command.of("a").timeout(ofSeconds(1)).pipeTo(Command.of("b")).label("both");
    assertThat(pipeline.stages())
        .extracting(stage -> stage.argv().get(0) + stage.timeout().isPresent() + stage.label())
        .containsExactly("atrueboth", "bfalseboth");
  }

  @Test
  void aMillionChainedCallsEndWithinTheTestsDeadlineAndKeepTheirOrder() {
    Command base = Command.of("x");
    for (int i = 0; i < 500_000; i++) {
      base = base.args(Integer.toString(i)).env("V" + i % 1000, Integer.toString(i));
    }
    assertThat(base.args("a").argv().subList(499_999, 500_002))
        .containsExactly("499998", "499999", "a");
    assertThat(base.args("b").argv().get(500_001)).isEqualTo("b");
    assertThat(base.env()).hasSize(1000).containsEntry("V0", "499000");
  }

  @Test
  void pwdNamesTheDirectoryUnlessTheCallerHasSaidOtherwise() throws IOException {
    Command pwd = Command.of("printenv", "PWD").anyExitCode().directory(dir);
    assertThat(pwd.run().stdout().trimmed()).isEqualTo(dir.toString());
    assertThat(
            pwd.directory(Files.createDirectory(dir.resolve("a")).resolve(".."))
                .run()
                .stdout()
                .trimmed())
        .isEqualTo(dir.toRealPath().toString());
    assertThat(pwd.env("PWD", "/mine").run().stdout().trimmed()).isEqualTo("/mine");
    assertThat(pwd.withoutEnv("PWD").run().stdout().text()).isEmpty();
    assertThat(pwd.cleanEnv("PATH").run().stdout().text()).isEmpty();
  }

  @Test
  void aSkippedEntryOfThePathIsExplained() {
    assertThatThrownBy(Command.of("mytool").env("PATH", "~/bin:/usr/bin")::run)
        .hasMessageContaining("begins with ~");
    assertThatThrownBy(Command.of("mytool").env("PATH", "node_modules/.bin")::run)
        .hasMessageContaining("relative entry");
    assertThatThrownBy(Command.of("mytool").env("PATH", "/usr/bin")::run)
        .hasMessageNotContaining("skipped");
  }

  @Test
  void aSecretVariableIsMaskedEvenInColour() {
    Command leaks =
        shell("printf 'bad token \\033[1m%.3s\\033[0m%s' $T ${T#???} >&2; exit 1")
            .secretEnv("T", "s3cr3t-value");
    assertThatThrownBy(leaks::run).hasMessageEndingWith("bad token ***");
  }

  @Test
  void anyExitAcceptsASignalButNoTimeout() {
    assertThat(shell("kill -9 $$").anyExit().run().exitCode()).isEqualTo(137);
    var failure =
        assertThrows(
            ExecTimeoutException.class,
            Command.of("sleep", "60").anyExit().idleTimeout(ofMillis(20))::run);
    assertThat(failure.limit()).isEqualTo(ExecTimeoutException.Limit.IDLE_TIMEOUT);
  }

  @Test
  void recordsSplitACapture() {
    assertThat(Command.of("printf", "a\\nb\\0é\\0").run().stdout().records((byte) 0))
        .containsExactly("a\nb", "é");
  }

  @Test
  void aListenerHearsOfTheStartAndCannotFailTheRun() throws Exception {
    var heard = new ArrayList<String>();
    RunListener broken =
        event -> {
          throw new NoClassDefFoundError("metrics");
        };
    RunListener gauge =
        new RunListener() {
          @Override
          public void onStart(RunStart start) {
            heard.add("start " + start.label() + " " + start.pid());
          }

          @Override
          public void onEnd(RunEvent event) {
            heard.add("end " + event.label() + " " + event.pid());
          }
        };
    long pid =
        Fixtures.inBackground(
                () -> {
                  Thread.currentThread()
                      .setUncaughtExceptionHandler((thread, e) -> heard.add(e.getMessage()));
                  return Command.of("true")
                      .label("probe")
                      .listener(broken)
                      .listener(gauge)
                      .run()
                      .pid();
                })
            .join();
    assertThat(heard).containsExactly("start probe " + pid, "metrics", "end probe " + pid);
  }

  @LinuxEngineOnly
  @Test
  void anEventHasTheSignal() {
    var events = new ArrayList<RunEvent>();
    shell("kill -USR2 $$").anyExit().listener(events::add).run();
    assertThat(events).extracting(RunEvent::signal).containsExactly(Optional.of(Signal.USR2));
  }

  @Test
  void everyInternalCauseOfAFailedStartHasAPublicReason() throws ReflectiveOperationException {
    var reasons = new ArrayList<String>();
    reasons.add(LaunchException.programNotFound("x", false, "").reason());
    for (Method factory : LaunchException.class.getMethods()) {
      if (Modifier.isStatic(factory.getModifiers()) && factory.getParameterCount() == 1) {
        reasons.add(((LaunchException) factory.invoke(null, "why")).reason());
      }
    }
    assertThat(reasons)
        .filteredOn(Objects::nonNull)
        .extracting(StartException.Reason::valueOf)
        .containsExactlyInAnyOrder(StartException.Reason.values());
  }
}
