package dev.safeexec.commons;

import static dev.safeexec.commons.Fixtures.capture;
import static dev.safeexec.commons.Fixtures.executable;
import static dev.safeexec.commons.Fixtures.failure;
import static dev.safeexec.commons.Fixtures.output;
import static dev.safeexec.commons.Fixtures.sh;
import static dev.safeexec.commons.Fixtures.start;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecuteResultHandler;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.Executor;
import org.apache.commons.exec.PumpStreamHandler;
import org.apache.commons.exec.environment.EnvironmentUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Command lines, settings, exit values and result handlers. */
class ExecutingTest extends BothExecutors {
  @TempDir Path directory;

  @Test
  void builderMakesItsOwnKindWithTheDefaults() {
    var executor = builder().setWorkingDirectory((File) null).setExecuteStreamHandler(null).get();
    assertThat(executor.getClass().getSimpleName()).isEqualTo(kind);
    assertThat(executor.getStreamHandler()).isInstanceOf(PumpStreamHandler.class);
    assertThat(executor.getWorkingDirectory()).isEqualTo(new File("."));
    assertThat(executor.getWatchdog()).isNull();
    assertThat(executor.getProcessDestroyer()).isNull();
  }

  @Test
  void onlyZeroSucceedsByDefault() throws IOException {
    assertThat(executor().execute(sh("exit 0"))).isZero();
    var failure = failure(executor(), sh("exit 3"));
    assertThat(failure.getExitValue()).isEqualTo(3);
    assertThat(failure).hasMessage("Process exited with an error: 3 (Exit value: 3)");
  }

  @Test
  void exitValuesReplaceZero() throws IOException {
    var executor = executor();
    executor.setExitValue(1);
    assertThat(executor.execute(sh("exit 1"))).isOne();
    assertThat(failure(executor, sh("exit 0")).getExitValue()).isZero();

    int[] values = {2, 255};
    executor.setExitValues(values);
    values[1] = 1;
    assertThat(executor.execute(sh("exit 255"))).isEqualTo(255);
    assertThat(executor.isFailure(1)).isTrue();
    assertThat(executor.isFailure(2)).isFalse();
  }

  @Test
  void emptyExitValuesMeanZeroAndNullMeansAny() throws IOException {
    var executor = executor();
    executor.setExitValues(null);
    assertThat(executor.execute(sh("exit 7"))).isEqualTo(7);
    assertThat(executor.execute(sh("kill -KILL $$"))).isEqualTo(137);
    executor.setExitValues(new int[0]);
    assertThat(failure(executor, sh("exit 7")).getExitValue()).isEqualTo(7);
  }

  @Test
  void signalCanBeAnAcceptedExitValue() throws IOException {
    var executor = executor();
    executor.setExitValue(143);
    assertThat(output(executor, sh("echo last; kill -TERM $$"))).isEqualTo("last\n");
  }

  @Test
  void unquotedArgumentsAndSubstitutionsArrive() throws IOException {
    var line =
        CommandLine.parse("printf [%s] ${word} ${file}", Map.of("word", 7, "file", new File("x")));
    line.addArguments(new String[] {"a b", "", "\"in quotes\"", "'\"'", "*"}, false);
    assertThat(output(executor(), line))
        .isEqualTo("[7][" + new File("x").getAbsolutePath() + "][a b][][\"in quotes\"]['\"'][*]");
  }

  @Test
  void environmentIsInheritedUnlessGiven() throws IOException {
    assertThat(output(executor(), CommandLine.parse("printenv PATH")))
        .isEqualTo(System.getenv("PATH") + "\n");
  }

  @Test
  void givenEnvironmentIsTheWholeEnvironment() throws IOException {
    var environment = new HashMap<>(Map.of("GREETING", "a=b c"));
    environment.put("NOTHING", null);
    var executor = executor();
    var output = capture(executor);
    executor.execute(new CommandLine("env"), environment);
    assertThat(output.toString(UTF_8).lines()).containsOnly("GREETING=a=b c", "NOTHING=");
  }

  @Test
  void copyOfTheEnvironmentCanBeExtended() throws IOException {
    var environment = EnvironmentUtils.getProcEnvironment();
    EnvironmentUtils.addVariableToEnvironment(environment, "EXTRA=1");
    var executor = executor();
    var output = capture(executor);
    executor.execute(CommandLine.parse("printenv EXTRA PATH"), environment);
    assertThat(output.toString(UTF_8).lines()).containsExactly("1", System.getenv("PATH"));
  }

  @Test
  void relativeProgramIsFoundInTheWorkingDirectory() throws IOException {
    executable(directory.resolve("tool"), "#!/bin/sh\npwd -P\n");
    Executor executor = executor();
    executor.setWorkingDirectory(directory.toFile());
    assertThat(output(executor, new CommandLine("./tool")))
        .isEqualTo(directory.toRealPath() + "\n");
    assertThat(executor.getWorkingDirectoryPath()).isEqualTo(directory);
  }

  @Test
  void programMayBeAFileWithSpaces() throws IOException {
    Path tool = executable(directory.resolve("my tool"), "#!/bin/sh\necho ran\n");
    assertThat(output(executor(), new CommandLine(tool))).isEqualTo("ran\n");
  }

  @Test
  void missingDirectoryFailsAtOnceInBothModes() {
    var executor = builder().setWorkingDirectory(directory.resolve("absent")).get();
    assertThatIOException()
        .isThrownBy(() -> executor.execute(sh(":")))
        .withMessageContaining("absent");
    assertThatIOException().isThrownBy(() -> start(executor, sh(":")).join());
  }

  @Test
  void missingProgramIsAPlainIoException() {
    assertThatIOException()
        .isThrownBy(() -> executor().execute(new CommandLine("no-such-program")))
        .isNotInstanceOf(ExecuteException.class)
        .withMessageContaining("no-such-program");
  }

  @Test
  void resultHandlerGetsTheExitValueAfterAllOutput() throws Exception {
    var executor = executor();
    var output = capture(executor);
    var handler = new DefaultExecuteResultHandler();
    executor.execute(sh("echo $WORD"), Map.of("WORD", "done"), handler);
    handler.waitFor();
    assertThat(handler.getExitValue()).isZero();
    assertThat(handler.getException()).isNull();
    assertThat(output.toString(UTF_8)).isEqualTo("done\n");
  }

  @Test
  void resultHandlerGetsBothKindsOfFailure() throws IOException {
    var badExit = (ExecuteException) start(executor(), sh("exit 4")).join();
    assertThat(badExit.getExitValue()).isEqualTo(4);
    var noStart = (ExecuteException) start(executor(), new CommandLine("no-such-program")).join();
    assertThat(noStart.getExitValue()).isEqualTo(Executor.INVALID_EXITVALUE);
    assertThat(noStart).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void threadFactoryMakesTheThreadThatKeepsTheJvmAlive() throws IOException {
    var made = new CompletableFuture<Thread>();
    var executor =
        builder()
            .setThreadFactory(body -> {
              var thread = new Thread(body);
              thread.setDaemon(true);
              made.complete(thread);
              return thread;
            })
            .get();
    assertThat(start(executor, sh(":")).join()).isEqualTo(0);
    assertThat(made.getNow(null).isDaemon()).isFalse();
  }
}
