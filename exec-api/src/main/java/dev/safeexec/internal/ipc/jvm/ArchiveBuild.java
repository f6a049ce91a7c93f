package dev.safeexec.internal.ipc.jvm;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.SECOND;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecException;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Sink;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.command.CommandInternals;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes one class-data archive, on a thread of its own. The first JVM that lacks the archive lists
 * the classes that it loads. A while after it is ready, a separate JVM dumps those classes.
 *
 * <p>That takes a second or two of CPU, so it is only done for JVMs that last, and it is given up
 * when the last of them has gone: a closed fork or pool leaves no process.
 */
final class ArchiveBuild implements Runnable {
  private static final long SETTLE_NANOS = 2 * SECOND;

  /** How long to go on with no JVM, in case a crashed one is being replaced. */
  private static final long GAP_NANOS = 500 * MILLISECOND;

  private static final long TICK_NANOS = 50 * MILLISECOND;

  /** The builds under way by their archives, and those that failed. Also the lock for all state. */
  private static final Map<Path, ArchiveBuild> BUILDS = new HashMap<>();

  private final ArchiveRecipe recipe;
  private final Path archive;
  private final Path classList;

  private int jvms;
  private long lastLeft;
  private boolean cancelled;
  private @Nullable Thread thread;

  private ArchiveBuild(ArchiveRecipe recipe, Path archive) throws IOException {
    this.recipe = recipe;
    this.archive = archive;
    this.classList = newDraft();
  }

  static List<String> optionsToUse(Path archive) {
    return List.of("-XX:SharedArchiveFile=" + archive);
  }

  /** Counts a JVM that is about to start, and adds to its options if it is to list its classes. */
  static ArchiveBuild join(ArchiveRecipe recipe, Path archive, List<String> options)
      throws IOException {
    synchronized (BUILDS) {
      ArchiveBuild build = BUILDS.get(archive);
      if (build == null) {
        build = new ArchiveBuild(recipe, archive);
        options.add("-XX:DumpLoadedClassList=" + build.classList);
        BUILDS.put(archive, build);
      }
      build.jvms++;
      return build;
    }
  }

  void jvmReady() {
    synchronized (BUILDS) {
      if (thread == null && !cancelled) {
        Thread builder = Threads.create("class-archive", this);
        builder.start();
        thread = builder;
      }
    }
  }

  void leave() {
    synchronized (BUILDS) {
      lastLeft = System.nanoTime();
      if (--jvms == 0) {
        if (thread == null) {
          cancelled = true;
          BUILDS.remove(archive, this);
        }
        if (thread == null || !thread.isAlive()) {
          classList.toFile().delete(); // Windows allows that only now that its writer has gone.
        }
      }
    }
  }

  /** Returns once the build has left nothing behind, unless some JVM still wants it. */
  void cancelIfUnused() {
    Thread builder;
    synchronized (BUILDS) {
      builder = jvms == 0 ? thread : null;
      cancelled |= jvms == 0;
    }
    if (builder != null) {
      LockSupport.unpark(builder);
      try {
        builder.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean wanted() {
    synchronized (BUILDS) {
      return !cancelled && (jvms > 0 || Times.left(GAP_NANOS, lastLeft) > 0);
    }
  }

  @Override
  public void run() {
    boolean hopeless = false;
    try {
      long start = System.nanoTime();
      while (wanted() && Times.left(SETTLE_NANOS, start) > 0) {
        LockSupport.parkNanos(TICK_NANOS);
      }
      if (wanted()) {
        build();
      }
    } catch (ExitException | IOException thisJdkCannot) {
      hopeless = true;
    } catch (ExecException | OutOfMemoryError shortageOrShutdown) {
      // A later launch tries again.
    } finally {
      classList.toFile().delete();
      synchronized (BUILDS) {
        if (!hopeless) {
          BUILDS.remove(archive, this);
        }
      }
    }
  }

  private void build() throws IOException {
    List<Path> drafts = new ArrayList<>();
    try {
      while (drafts.size() < 3) {
        drafts.add(newDraft());
      }
      Path classes = Files.write(drafts.get(0), listedClasses(), ISO_8859_1);
      Path arguments = drafts.get(1);
      Path dump = drafts.get(2);
      // A JVM that cannot use its archive does without the JDK's own too, so try it first.
      if (runJava(arguments, dump, "-Xshare:dump", "-XX:SharedClassListFile=" + classes)
          && runJava(arguments, dump, "-Xshare:on", "-version")
          && archive.endsWith(recipe.fileName())) {
        PrivateCache.publish(dump, archive);
        PrivateCache.tidy(cache());
      }
    } finally {
      for (Path draft : drafts) {
        draft.toFile().setWritable(true);
        draft.toFile().delete();
      }
    }
  }

  /** Leaves out a last line that is still being written, and classes of the user's own loaders. */
  private List<String> listedClasses() throws IOException {
    String text = Files.readString(classList, ISO_8859_1);
    String wholeLines = text.substring(0, text.lastIndexOf('\n') + 1);
    if (wholeLines.isEmpty()) {
      throw new IOException("The JVM listed no classes.");
    }
    return wholeLines.lines().filter(line -> !line.contains(" source: ")).toList();
  }

  /** Returns false if it was given up. */
  private boolean runJava(Path arguments, Path dump, String... more) throws IOException {
    List<String> options = new ArrayList<>(recipe.options());
    options.addAll(optionsToUse(dump));
    options.addAll(
        List.of("-XX:-UsePerfData", "-cp", String.join(File.pathSeparator, recipe.jars())));
    ArgumentFile.write(arguments, options);
    Command java =
        JavaCommand.launcher(recipe.javaHome())
            .args("@" + arguments)
            .args(more)
            .directory(cache())
            .label("class-data archive")
            .stdout(Sink.discard())
            .stderr(Sink.discard());
    // On the real engine, even if a test has begun to fake programs meanwhile.
    try (Child child = CommandInternals.withEngine(java, command -> null).spawn()) {
      while (child.waitFor(Duration.ofNanos(TICK_NANOS)).isEmpty()) {
        if (!wanted()) {
          child.kill();
          return false;
        }
      }
      return true;
    }
  }

  private Path newDraft() throws IOException {
    return Files.createTempFile(cache(), null, ".tmp");
  }

  private Path cache() {
    return Objects.requireNonNull(archive.getParent());
  }
}
