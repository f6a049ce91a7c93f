package dev.safeexec.internal.ipc.link;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.safeexec.internal.ipc.memory.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The directory that holds a fork's files until it has connected. Only its owner can enter. */
public final class LaunchDirectory {
  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final String PREFIX = "safe-exec-fork-";
  private static final long STALE_MILLIS = 3_600_000;

  private final Path path;

  /** Stands for a directory that the parent has made. */
  public LaunchDirectory(Path path) {
    this.path = path;
  }

  static LaunchDirectory createIn(Path place) throws IOException {
    return new LaunchDirectory(PrivateFiles.createTempDirectory(place, PREFIX).toAbsolutePath());
  }

  /**
   * Lists where to try. Memory comes first, so that messages never reach a disk. The last places
   * are for a temporary directory whose name is too long for a socket (macOS allows 104 bytes), or
   * is not in the code page that {@code java.exe} reads its arguments in.
   */
  static List<String> places() {
    List<String> places = new ArrayList<>();
    if (System.getProperty("os.name", "").equals("Linux")) {
      places.add("/dev/shm");
    }
    places.add(System.getProperty("java.io.tmpdir"));
    String last = WINDOWS ? System.getenv("ProgramData") : "/tmp";
    if (last != null && !places.contains(last)) {
      places.add(last);
    }
    return places;
  }

  /** Returns its path. */
  public Path path() {
    return path;
  }

  /** Returns the file with the JVM's options. */
  public Path options() {
    return path.resolve("options");
  }

  /** Returns the file that tells the fork what to run. */
  public Path handshake() {
    return path.resolve("handshake");
  }

  /**
   * Returns the link's file. Windows keeps its name while it is mapped, so there it lies outside.
   */
  public Path memory() {
    return WINDOWS ? path.resolveSibling(path.getFileName() + ".mem") : path.resolve("memory");
  }

  Path socket() {
    return path.resolve("socket");
  }

  /** Deletes it, as far as it is still there. That takes no descriptor. */
  public void delete() {
    for (Path file : List.of(options(), handshake(), socket(), path.resolve("memory"), path)) {
      file.toFile().delete();
    }
  }

  /**
   * Deletes the neighbours that this user's JVMs left by being killed in the middle of a launch.
   */
  void deleteStaleNeighbours() {
    long longAgo = System.currentTimeMillis() - STALE_MILLIS;
    String[] names = path.toFile().getParentFile().list();
    for (String name : names == null ? new String[0] : names) {
      try {
        Path other = name.startsWith(PREFIX) ? path.resolveSibling(name) : path;
        if (!other.equals(path)
            && Files.getLastModifiedTime(other, NOFOLLOW_LINKS).toMillis() < longAgo
            && Files.isDirectory(other, NOFOLLOW_LINKS)
            && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
          new LaunchDirectory(other).delete();
        }
      } catch (IOException | InvalidPathException e) {
        // Its own JVM has just deleted it, or it is none of ours.
      }
    }
  }
}
