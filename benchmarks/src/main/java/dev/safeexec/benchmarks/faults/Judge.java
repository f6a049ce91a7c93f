package dev.safeexec.benchmarks.faults;

import dev.safeexec.benchmarks.Options;
import dev.safeexec.benchmarks.libraries.Contestant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs one {@link Trial} and watches it from outside, for hangs, crashes and leaked processes. */
final class Judge {
  /** Longer than a timeout and a grace of 5 s together. */
  private static final Duration HANG = Duration.ofSeconds(9);

  private static final Duration SETTLE = Duration.ofSeconds(1);
  private static final Duration BOOT = Duration.ofSeconds(60);
  private static final int OUT_OF_MEMORY = 3;

  private final Fault fault;
  private final Path directory;
  private final Process jvm;

  private Judge(Fault fault, Contestant contestant, Options options) throws IOException {
    this.fault = fault;
    directory =
        Files.createDirectory(options.scratch().resolve(fault + "-" + contestant)).toRealPath();
    Path child = Files.writeString(directory.resolve(Trial.CHILD), fault.script());
    Files.setPosixFilePermissions(child, PosixFilePermissions.fromString("rwx------"));

    String classPath = Path.of(System.getProperty("java.class.path")).toAbsolutePath().toString();
    List<String> argv = options.java(classPath, Trial.class, contestant.id(), fault.name());
    argv.addAll(
        1,
        List.of(
            "-Xmx256m",
            fault == Fault.HEAP_SPIKE
                ? "-XX:-ExitOnOutOfMemoryError"
                : "-XX:+ExitOnOutOfMemoryError",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1"));
    var builder = new ProcessBuilder(argv).directory(directory.toFile());
    builder.redirectErrorStream(true).redirectOutput(directory.resolve("log").toFile());
    if (fault == Fault.POSIX_LOCALE) {
      builder.environment().put("LC_ALL", "C");
    } else if (fault == Fault.DOT_IN_PATH) {
      builder.environment().put("PATH", ".:" + System.getenv("PATH"));
    }
    jvm = builder.start();
  }

  static String verdict(Fault fault, Contestant contestant, Options options) throws Exception {
    var judge = new Judge(fault, contestant, options);
    try {
      return judge.watch();
    } finally {
      judge.jvm.destroyForcibly().waitFor();
      judge.leftovers().forEach(ProcessHandle::destroyForcibly);
    }
  }

  private String watch() throws Exception {
    await(BOOT, () -> exists(Trial.LOADED) || !jvm.isAlive());
    if (fault == Fault.JVM_TERMINATED || fault == Fault.JVM_KILLED) {
      return endTheJvm();
    }
    if (!await(HANG, () -> exists(Trial.VERDICT) || !jvm.isAlive())) {
      return "hang";
    }
    if (fault == Fault.LOGGING_SERVICE) {
      jvm.getOutputStream().close();
      return await(HANG, () -> exists(Trial.STARTED)) ? Trial.PASS : "killed";
    }
    if (!exists(Trial.VERDICT)) {
      return jvm.exitValue() == OUT_OF_MEMORY ? "OOM" : "crash";
    }
    String verdict = Files.readString(directory.resolve(Trial.VERDICT));
    // What a child leaves behind when it exits by itself is not the library's to end.
    boolean mayLeave = fault == Fault.HELD_PIPE || fault == Fault.LATE_OUTPUT;
    return verdict.equals(Trial.PASS) && !mayLeave ? passUnlessLeaked() : verdict;
  }

  private String endTheJvm() throws Exception {
    if (!await(HANG, () -> exists(Trial.STARTED))) {
      return "no start";
    }
    Thread.sleep(SETTLE.toMillis());
    if (fault == Fault.JVM_KILLED) {
      jvm.toHandle().destroyForcibly();
    } else {
      jvm.toHandle().destroy();
    }
    return await(HANG, () -> !jvm.isAlive()) ? passUnlessLeaked() : "hang";
  }

  private String passUnlessLeaked() throws Exception {
    return await(SETTLE, () -> leftovers().isEmpty()) ? Trial.PASS : "leak";
  }

  /** Finds the trial's processes, orphans too, by the directory that only they work in. */
  private List<ProcessHandle> leftovers() {
    return ProcessHandle.allProcesses()
        .filter(process -> process.pid() != jvm.pid() && worksHere(process))
        .toList();
  }

  private boolean worksHere(ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid(), "cwd")).equals(directory);
    } catch (IOException deadOrNotOurs) {
      return false;
    }
  }

  private boolean exists(Path file) {
    return Files.exists(directory.resolve(file));
  }

  private static boolean await(Duration limit, Callable<Boolean> condition) throws Exception {
    for (long end = System.nanoTime() + limit.toNanos();
        System.nanoTime() < end;
        Thread.sleep(50)) {
      if (condition.call()) {
        return true;
      }
    }
    return condition.call();
  }
}
