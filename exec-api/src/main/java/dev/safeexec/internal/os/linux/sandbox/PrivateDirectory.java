package dev.safeexec.internal.os.linux.sandbox;

import static dev.safeexec.internal.os.linux.libc.Descriptors.AT_FDCWD;
import static dev.safeexec.internal.os.linux.sandbox.OpenFile.O_DIRECTORY;
import static dev.safeexec.internal.os.linux.sandbox.OpenFile.O_NOFOLLOW;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Threads;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A sandbox's HOME and TMPDIR. What is in it may be hostile, so removal follows no link, opens up
 * directories that have no permissions, and copes with any depth: it moves subdirectories up to the
 * top instead of descending.
 */
final class PrivateDirectory {
  private static final int OWNER_ONLY = 0700;
  private static final int AT_REMOVEDIR = 0x200;

  /** How long removal may hold up the thread that ends the run, which can serve others too. */
  private static final long PATIENCE = Times.SECOND;

  private final byte[] path;

  /** Names the directories that are moved up. Used by one removing thread at a time. */
  private long moved = ThreadLocalRandom.current().nextLong();

  PrivateDirectory() throws LaunchException {
    Path parent = temporaryFiles();
    try {
      path = OpenFile.randomPath(parent);
      ErrnoException.check(SandboxSyscall.MKDIRAT.at(AT_FDCWD, path, OWNER_ONLY));
    } catch (ErrnoException e) {
      throw unusable(e);
    }
  }

  /** Returns the JVM's directory for temporary files. */
  static Path temporaryFiles() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** Explains that nothing can be made in {@link #temporaryFiles}. */
  static LaunchException unusable(ErrnoException e) {
    return e.failedStart(
        "confining it needs a temporary file in " + MessageText.escape(temporaryFiles().toString()),
        "Set java.io.tmpdir to a directory that can be written.");
  }

  byte[] path() {
    return path;
  }

  /** Removes it with all that it holds. A great many files are left to another thread. */
  void remove() {
    if (!removeWithin(PATIENCE)) {
      Threads.schedule(() -> Threads.execute(() -> removeWithin(Times.NEVER)), 0);
    }
  }

  /** Returns false if there is more to do. */
  private boolean removeWithin(long nanos) {
    long start = System.nanoTime();
    boolean progress = true;
    while (progress && unlink(AT_FDCWD, path) == -ErrnoException.ENOTEMPTY) {
      progress = false;
      try (OpenFile top = enter(AT_FDCWD, path)) {
        for (List<byte[]> names = DirectoryEntries.next(top);
            !names.isEmpty();
            names = DirectoryEntries.next(top)) {
          for (byte[] name : names) {
            progress |= unlink(top.fd(), name) == 0 || emptySome(top, name);
            if (Times.left(nanos, start) <= 0) {
              return false;
            }
          }
        }
      } catch (ErrnoException e) {
        return !e.isShortage();
      }
    }
    return true;
  }

  /** Removes or moves up some entries of a subdirectory, and tells whether any went. */
  private boolean emptySome(OpenFile top, byte[] name) throws ErrnoException {
    boolean progress = false;
    try (OpenFile directory = enter(top.fd(), name)) {
      for (byte[] entry : DirectoryEntries.next(directory)) {
        progress |= unlink(directory.fd(), entry) == 0 || moveUp(directory, entry, top);
      }
    } catch (ErrnoException e) {
      if (e.isShortage()) {
        throw e;
      }
    }
    return progress;
  }

  private boolean moveUp(OpenFile directory, byte[] name, OpenFile top) throws ErrnoException {
    // Moving a directory rewrites its "..", which takes the permission to write to it.
    enter(directory.fd(), name).close();
    try (Scratch scratch = Scratch.take(Scratch.SMALL)) {
      long newName = scratch.string(OpenFile.ascii(Long.toHexString(moved++)));
      return SandboxSyscall.RENAMEAT.at(directory.fd(), name, top.fd(), newName) == 0;
    }
  }

  private static OpenFile enter(int parent, byte[] name) throws ErrnoException {
    try (OpenFile pinned =
        OpenFile.open(parent, name, OpenFile.O_PATH | O_NOFOLLOW | O_DIRECTORY)) {
      SandboxSyscall.FCHMODAT.at(AT_FDCWD, pinned.link(), OWNER_ONLY);
      return OpenFile.open(pinned.fd(), OpenFile.ascii("."), Descriptors.O_RDONLY);
    }
  }

  private static long unlink(int parent, byte[] name) {
    long result = SandboxSyscall.UNLINKAT.at(parent, name);
    return result == -ErrnoException.EISDIR
        ? SandboxSyscall.UNLINKAT.at(parent, name, AT_REMOVEDIR)
        : result;
  }
}
