package dev.safeexec.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.ExecException;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Resources;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@LeakChecked
@Tag("one-engine")
class ForkShortageTest {
  static final class Echo implements ForkMain<SharedMemory, SharedMemory> {
    @Override
    public void run(Channel<SharedMemory, SharedMemory> parent) {
      parent.messages().forEach(parent::send);
    }
  }

  /** Starts a fork with no descriptor free, then with one, and so on until it works. */
  static final class Parent {
    public static void main(String[] args) throws IOException {
      Resources.now();
      attempt();
      Resources before = Resources.now();
      List<Closeable> hoard = new ArrayList<>();
      try {
        while (true) {
          hoard.add(new FileInputStream("/dev/zero"));
        }
      } catch (IOException full) {
        // Each attempt gets one more.
      }
      List<String> failures = new ArrayList<>();
      for (String failure; (failure = attempt()) != null; hoard.remove(0).close()) {
        failures.add(failure);
      }
      for (Closeable file : hoard) {
        file.close();
      }
      before.awaitRestored();
      failures.forEach(System.out::println);
    }

    private static String attempt() {
      try (var fork = Fork.of(Echo.class).jvmOptions(Quick.OPTIONS).start()) {
        fork.waitFor();
        return null;
      } catch (ExecException e) {
        return e.getMessage();
      }
    }
  }

  @Test
  void startThatRunsOutOfDescriptorsAtAnyStepSaysSoAndLeavesNothing() throws Exception {
    Jvm parent = Jvm.of(Parent.class).under(Needs.program("prlimit").toString(), "--nofile=200");
    assertThat(parent.run())
        .hasSizeGreaterThan(5)
        .allMatch(line -> line.matches("(?i).*too many open files.*"));
  }
}
