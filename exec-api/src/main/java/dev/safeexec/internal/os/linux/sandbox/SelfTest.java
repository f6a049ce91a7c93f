package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.linux.spawn.Environment;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.linux.spawn.Spawner;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.file.Path;
import java.util.List;

/**
 * Finds out whether sandboxes work here, by launching into one. The program is this JVM's own, and
 * is killed before its first instruction. The test also loads all that a restricted thread runs.
 */
final class SelfTest {
  private static final Path PROGRAM = Path.of("/proc/self/exe");
  private static final int AF_INET = 2;
  private static final int SOCK_STREAM = 1;

  /** Written under the class's monitor. A failure is not kept, since its cause may pass. */
  private static volatile boolean passed;

  private SelfTest() {}

  /** Returns the version of Landlock's ABI, or says why no sandboxed process can start. */
  static int requireWorking() throws LaunchException {
    int abi = Ruleset.abi();
    if (abi == -ErrnoException.EOPNOTSUPP) {
      throw LaunchException.unsupported(
          "a sandbox needs Landlock, which this kernel has turned off. Add landlock to its lsm= parameter.");
    } else if (abi < 1) {
      throw LaunchException.unsupported(
          "a sandbox needs Landlock (Linux 5.13), which this kernel lacks or its container refuses.");
    }
    if (!Libc.get().has(Libc.Function.posix_spawn_file_actions_addfchdir_np)) {
      throw LaunchException.unsupported("a sandbox needs glibc 2.29 or later, or musl.");
    }
    if (!passed) {
      run(abi);
    }
    return abi;
  }

  private static synchronized void run(int abi) throws LaunchException {
    if (passed) {
      return;
    }
    try (Ruleset rules = new Ruleset(abi, false);
        SeccompGate gate = new TestingGate(rules, abi);
        SpawnCall call = versionCall()) {
      int pid = ErrnoException.check(HeldLaunch.start(call, gate, held -> {}));
      String status;
      try {
        // Under a tracer such as strace, the stop shows in lower case.
        status = KernelFile.read("/proc/" + pid + "/status").replace("State:\tt", "State:\tT");
      } finally {
        HeldLaunch.discard(pid);
      }
      for (String line : List.of("State:\tT", "CapPrm:\t0000000000000000", "NoNewPrivs:\t1")) {
        if (!status.contains("\n" + line)) {
          throw failed("the child's status lacks \"" + line.replace('\t', ' ') + "\"");
        }
      }
    } catch (ErrnoException e) {
      if (e.isShortage()) {
        throw Errno.launchFailure(e.errno);
      }
      throw failed(
          switch (e.errno) {
            case ErrnoException.EBUSY ->
                "another program already supervises this JVM's system calls";
            case ErrnoException.ENOSYS -> "a restriction is missing or has no effect";
            default -> "the system reported: " + e.getMessage();
          });
    }
    passed = true;
  }

  /** Has the restricted thread try one thing that each mechanism must refuse. */
  private static final class TestingGate extends SeccompGate {
    private final Ruleset rules;

    TestingGate(Ruleset rules, int abi) {
      super(List.of(rules), Filter.of(Network.NONE, abi));
      this.rules = rules;
    }

    @Override
    void completeRules() throws ErrnoException {
      try (OpenFile root = OpenFile.pin(OpenFile.ascii("/"))) {
        rules.allow(root, Ruleset.READ_FILE | Ruleset.EXECUTE);
      }
    }

    @Override
    public void prepareThread() throws ErrnoException {
      super.prepareThread();
      requireDenied(Syscall.SOCKET.call(AF_INET, SOCK_STREAM, 0));
      try (Scratch root = Scratch.take(Scratch.SMALL)) {
        requireDenied(
            Syscall.OPENAT.call(Descriptors.AT_FDCWD, root.string(OpenFile.ascii("/")), 0));
      }
    }

    private static void requireDenied(long descriptor) throws ErrnoException {
      if (descriptor >= 0) {
        Syscall.CLOSE.call(descriptor);
        throw new ErrnoException(ErrnoException.ENOSYS);
      }
    }
  }

  private static SpawnCall versionCall() throws LaunchException {
    List<OsString> argv = List.of(OsString.of("java"), OsString.of("-version"));
    return new Spawner(Libc.get(), new Environment(Libc.get()))
        .prepare(ProcessSpec.plain(PROGRAM, argv, List.of()));
  }

  private static LaunchException failed(String why) {
    return LaunchException.unsupported(
        "the sandbox's self-test failed: "
            + why
            + ". It needs Landlock, seccomp notifications and /proc.");
  }
}
