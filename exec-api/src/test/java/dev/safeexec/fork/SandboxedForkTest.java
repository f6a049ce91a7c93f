package dev.safeexec.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.ResourceLimitException;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.pool.Task;
import dev.safeexec.pool.WorkerPool;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@LeakChecked
class SandboxedForkTest {
  @TempDir Path dir;

  /** Reads a file, by way of its temporary directory. */
  static final class Reader implements Task<Path, String> {
    @Override
    public String run(Path file) throws IOException {
      try {
        Path copy = Files.write(Files.createTempFile(null, null), Files.readAllBytes(file));
        return Files.readString(copy) + " " + copy.getParent();
      } catch (AccessDeniedException e) {
        return "denied";
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void workerReadsOnlyWhatItWasGrantedOrElseIsNotStarted(boolean namedByOption) throws IOException {
    Path granted = Files.writeString(dir.resolve("granted"), "hello");
    Path other = Files.writeString(dir.resolve("other"), "secret");
    // A manifest may name further jars, and must not be able to grant anything else.
    Path library = Files.writeString(dir.resolve("library.jar"), "listed");
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Class-Path", "library.jar other ./");
    Path plugin = dir.resolve("plugin.jar");
    new JarOutputStream(Files.newOutputStream(plugin), manifest).close();
    var builder =
        WorkerPool.of(Reader.class)
            .workers(1)
            .jvmOptions(Quick.OPTIONS)
            .sandbox(Sandbox.create().read(granted));
    var adding =
        namedByOption
            ? builder.jvmOptions("-Xbootclasspath/a:" + plugin)
            : builder.addClassPath(plugin);
    if (!Sandbox.support().isAvailable()) {
      assertThatThrownBy(adding::start)
          .isInstanceOf(StartException.class)
          .hasMessageContaining("sandbox");
      return;
    }
    String[] reply;
    try (var pool = adding.start()) {
      assertThat(pool.call(other)).isEqualTo("denied");
      assertThat(pool.call(library)).startsWith("listed");
      reply = pool.call(granted).split(" ", 2);
    }
    assertThat(reply[0]).isEqualTo("hello");
    assertThat(Path.of(reply[1])).doesNotExist();
  }

  /** Answers each block with a new one that holds twice its number, and reads nothing at first. */
  static final class Doubler implements ForkMain<List<SharedMemory>, List<SharedMemory>> {
    @Override
    public void run(Channel<List<SharedMemory>, List<SharedMemory>> parent) {
      List<SharedMemory> answers = new ArrayList<>();
      for (SharedMemory block : parent.receive()) {
        SharedMemory answer = SharedMemory.allocate(8);
        answer.putLong(0, 2 * block.addLong(0, 1));
        answers.add(answer.transfer());
        block.close();
      }
      parent.send(answers);
    }
  }

  @Test
  @Tag("one-engine")
  void moreBlocksThanTheSocketHoldsGoBothWaysAndOutliveTheirSender() {
    Needs.that(Sandbox.support().isAvailable(), "a sandbox");
    List<SharedMemory> blocks = Stream.generate(() -> SharedMemory.allocate(8)).limit(400).toList();
    blocks.forEach(block -> block.putLong(0, 21));
    try (var fork =
        Fork.of(Doubler.class).jvmOptions(Quick.OPTIONS).sandbox(Sandbox.create()).start()) {
      fork.send(blocks);
      fork.waitFor();
      List<SharedMemory> answers = fork.receive();
      assertThat(answers).hasSize(400).allMatch(block -> block.getLong(0) == 42);
      assertThat(blocks).allMatch(block -> block.getLong(0) == 22);
      answers.forEach(SharedMemory::close);
    } finally {
      blocks.forEach(SharedMemory::close);
    }
  }

  @Test
  @Tag("one-engine")
  void limitsSizeTheHeapAndEndAForkThatPassesThem() {
    Needs.that(Sandbox.support().isAvailable(), "limits");
    Limits limits = Limits.create().memory(256 << 20).cpuTime(Duration.ofSeconds(1));
    try (var fork = Puppet.builder().limits(limits).sandbox(Sandbox.create()).start()) {
      assertThat(Long.parseLong(Puppet.ask(fork, Puppet.Act.MAX_HEAP.now())))
          .isLessThan(130L << 20);
      Puppet.ask(fork, Puppet.Act.SPIN.now());
      assertThatThrownBy(fork::receive)
          .isInstanceOf(ResourceLimitException.class)
          .hasMessageContaining("cpuTime");
    }
  }

  @Test
  @Tag("one-engine")
  void settingsThatWouldCutTheChannelAreRefused() {
    Needs.that(Sandbox.support().isAvailable(), "a sandbox");
    assertThatThrownBy(Puppet.builder().command(java -> java.sandbox(Sandbox.create()))::start)
        .hasMessageContaining("sandbox(...) on the builder");
    var withInput =
        Puppet.builder().sandbox(Sandbox.create()).command(java -> java.stdin(Source.inherit()));
    assertThatThrownBy(withInput::start).hasMessageContaining("Send the input as messages");
  }
}
