package dev.safeexec.testing;

import static java.util.stream.Collectors.toSet;

import dev.safeexec.Exec;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The processes, descriptors and library threads that this JVM held at one moment. */
public final class Resources {
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  static {
    // The JDK keeps a socket open once any channel was used.
    try {
      Exec.file("true");
      SocketChannel.open().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final Set<ProcessHandle> processes =
      ProcessHandle.current().descendants().collect(toSet());
  private final List<String> descriptors = descriptors();
  private final List<Thread> threads = libraryThreads();

  private Resources() {}

  /** Takes a snapshot. */
  public static Resources now() {
    return new Resources();
  }

  /** Waits until no newer process, zombie or descriptor is left; kills the processes if not. */
  public void awaitRestored() {
    try {
      Await.empty(
          "leaked processes and descriptors",
          PATIENCE,
          () ->
              Stream.concat(
                      newProcesses().map(process -> Processes.describe(process.pid())),
                      newDescriptors().stream())
                  .toList());
    } catch (AssertionError leak) {
      newProcesses().forEach(ProcessHandle::destroyForcibly);
      throw leak;
    }
  }

  /** Waits until the library's newer threads have ended, as they do when idle. */
  public void awaitThreadsGone() {
    Await.empty(
        "leaked threads",
        PATIENCE,
        () -> libraryThreads().stream().filter(thread -> !threads.contains(thread)).toList());
  }

  /** Returns the live threads that the library started. */
  public static List<Thread> libraryThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("safe-exec-"))
        .toList();
  }

  /** Returns what each open descriptor points at, less the files that the JDK opens lazily. */
  public static List<String> descriptors() {
    var targets = new ArrayList<String>();
    for (File link : new File("/proc/self/fd").listFiles()) {
      try {
        String target = Files.readSymbolicLink(link.toPath()).toString();
        if (!target.matches(".*\\.jar|.*/lib/(modules|ct\\.sym)|/dev/u?random")) {
          targets.add(target);
        }
      } catch (IOException expected) {
        // Closed since the listing.
      }
    }
    return targets;
  }

  private Stream<ProcessHandle> newProcesses() {
    return ProcessHandle.current().descendants().filter(process -> !processes.contains(process));
  }

  private List<String> newDescriptors() {
    List<String> open = descriptors();
    descriptors.forEach(open::remove);
    // One of each may be opened at first use and kept; a leak adds more.
    for (String kept : List.of("/dev/null", "anon_inode:[eventpoll]", "anon_inode:[eventfd]")) {
      if (!descriptors.contains(kept)) {
        open.remove(kept);
      }
    }
    return open;
  }
}
