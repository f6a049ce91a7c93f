package dev.safeexec.internal.ipc.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.safeexec.internal.ipc.link.LauncherText;
import dev.safeexec.internal.ipc.memory.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The user's directory for files that later launches reuse. They are code, so a directory that
 * another user could change is never used.
 */
final class PrivateCache {
  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final int GROUP_AND_OTHERS = 0b000_111_111;
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
  private static final int STICKY = 0b1_000_000_000;
  private static final int KEPT_ARCHIVES = 8;
  private static final long ABANDONED_MILLIS = 3_600_000;

  private PrivateCache() {}

  /** Returns it, made if need be; or null if it is switched off, or no safe one can be had. */
  static @Nullable Path directory() {
    String chosen = System.getProperty("safeexec.cache.dir");
    for (String place : chosen != null ? List.of(chosen) : usualPlaces()) {
      try {
        if (!place.isEmpty() && LauncherText.canHold(place)) {
          return open(Path.of(place).toAbsolutePath());
        }
      } catch (IOException | InvalidPathException unusable) {
        // Launches work without it.
      }
    }
    return null;
  }

  private static List<String> usualPlaces() {
    String given = System.getenv(WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    if (given != null && new File(given).isAbsolute()) {
      // A profile's name may be outside the launcher's code page.
      return WINDOWS
          ? List.of(given, System.getenv().getOrDefault("ProgramData", ""))
          : List.of(given);
    }
    File home = new File(System.getProperty("user.home", ""));
    boolean mac = System.getProperty("os.name", "").startsWith("Mac");
    return home.isAbsolute()
        ? List.of(new File(home, mac ? "Library/Caches" : ".cache").getPath())
        : List.of();
  }

  private static Path open(Path place) throws IOException {
    createIfMissing(place);
    Path directory = place.toRealPath().resolve("safe-exec");
    createIfMissing(directory);
    UserPrincipal user = PrivateFiles.user(directory);
    boolean safe =
        Files.isDirectory(directory, NOFOLLOW_LINKS)
            && Files.getOwner(directory, NOFOLLOW_LINKS).equals(user);
    if (!WINDOWS) {
      safe &= (mode(directory) & GROUP_AND_OTHERS) == 0;
      // Whoever can write to a directory above could put another in this one's place.
      for (Path above = directory.getParent(); above != null; above = above.getParent()) {
        int mode = mode(above);
        safe &= (mode & WRITABLE_BY_OTHERS) == 0 || (mode & STICKY) != 0;
        safe &=
            Files.getAttribute(above, "unix:uid").equals(0) || Files.getOwner(above).equals(user);
      }
    }
    if (!safe) {
      throw new IOException(directory + " is not private.");
    }
    return directory;
  }

  private static void createIfMissing(Path directory) throws IOException {
    try {
      if (!Files.exists(directory)) {
        PrivateFiles.createDirectory(directory);
      }
    } catch (FileAlreadyExistsException raced) {
      // It is checked like any other.
    }
  }

  private static int mode(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:mode");
  }

  /** Returns a file name that no other text has. */
  static String nameFor(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-256", e);
    }
  }

  /** Gives a finished file its name, so that not even a power cut leaves a part under that name. */
  static void publish(Path draft, Path target) throws IOException {
    draft.toFile().setWritable(true);
    try (RandomAccessFile file = new RandomAccessFile(draft.toFile(), "rw")) {
      file.getFD().sync();
    }
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Deletes all but the newest archives, and the drafts of JVMs that exited too soon. */
  static void tidy(Path directory) {
    File[] files = directory.toFile().listFiles();
    TreeMap<Long, File> archives = new TreeMap<>();
    for (File file : files == null ? new File[0] : files) {
      if (file.getName().endsWith(".jsa")) {
        archives.put(file.lastModified(), file);
      } else if (file.getName().endsWith(".tmp")
          && file.lastModified() < System.currentTimeMillis() - ABANDONED_MILLIS) {
        file.delete();
      }
    }
    while (archives.size() > KEPT_ARCHIVES) {
      archives.pollFirstEntry().getValue().delete();
    }
  }
}
