package dev.safeexec.validate;

import dev.safeexec.internal.os.OsString;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;

/** A path that stays inside a directory once symbolic links are followed. */
final class PathUnderRule extends Rule {
  /** Names that Windows takes for a device in any directory, or shortens into another name. */
  private static final Pattern WINDOWS_ALIAS =
      Pattern.compile(
          "(?i)(CON|PRN|AUX|NUL|CONIN\\$|CONOUT\\$|(COM|LPT)[0-9¹²³]) *(\\..*)?|.*[. ]");

  private final Path root;
  private final boolean windows;

  PathUnderRule(Path root) {
    super("pathUnder()", 4096, /* leadingDash= */ false);
    this.root = root.toAbsolutePath();
    this.windows = root.getFileSystem().getSeparator().equals("\\");
  }

  @Override
  String accept(String value) {
    refuseEmpty(value);
    Path given = parse(value);
    Path inside;
    try {
      inside = locate(given);
    } catch (IOException e) {
      // Why a path elsewhere cannot be resolved would tell the sender what exists there.
      throw given.normalize().startsWith(root.normalize()) ? unresolved(e) : outside();
    }
    String text = PathText.of(inside);
    if (!parse(text).equals(inside) && !OsString.isValidUtf8(inside)) {
      throw refused("it leads through a directory whose name is not valid text");
    }
    return text + directorySuffix(value, text);
  }

  private Path parse(String value) {
    Path given;
    try {
      given = root.resolve(PathText.parse(root.getFileSystem(), value));
    } catch (InvalidPathException quotesTheValue) {
      throw refused("it is not a valid path on this file system");
    }
    // Checked before any look at the disk: another root may be a network share.
    if (!Objects.equals(given.getRoot(), root.getRoot())) {
      throw outside();
    }
    if (windows) {
      for (Path name : given) {
        if (!name.toString().matches("\\.\\.?")
            && WINDOWS_ALIAS.matcher(name.toString()).matches()) {
          throw refused("it holds a name that Windows reads as a device or as another name");
        }
      }
    }
    return given;
  }

  private Path locate(Path given) throws IOException {
    Links links = new Links();
    Path plainRoot = links.withoutDots(root);
    Path realRoot = links.follow(plainRoot);
    Path plain = links.withoutDots(given);
    Path real = links.follow(plain);
    if (real.equals(realRoot) && (plain.equals(plainRoot) || !plain.startsWith(plainRoot))) {
      return plainRoot;
    }
    // The entry itself counts as well as its target: rm and mv act on a link, not through it.
    Path entry = links.follow(parentOf(plain)).resolve(nameOf(plain));
    if (!real.startsWith(realRoot) || !entry.startsWith(realRoot)) {
      throw outside();
    }
    // A way in from outside may mean something else to the child, as /proc/self/cwd does.
    return plain.startsWith(plainRoot) ? plain : entry;
  }

  /** To rsync and cp, {@code dir/} and {@code dir/.} do not mean what {@code dir} does. */
  private String directorySuffix(String value, String text) {
    String separator = root.getFileSystem().getSeparator();
    String start = text.endsWith(separator) ? "" : separator;
    if (value.endsWith("/.") || value.endsWith(separator + ".")) {
      return start + ".";
    }
    return value.endsWith("/") || value.endsWith(separator) ? start : "";
  }

  private ArgumentRejectedException outside() {
    return refused("it leads outside the root directory");
  }

  private ArgumentRejectedException unresolved(IOException e) {
    // Unlike the message, the reason holds no path.
    String reason = e instanceof FileSystemException failure ? failure.getReason() : null;
    if (reason == null) {
      reason = e instanceof AccessDeniedException ? "Permission denied" : "I/O error";
    }
    return refused("it cannot be resolved (" + reason + ")");
  }

  private static Path parentOf(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  private static Path nameOf(Path path) {
    return Objects.requireNonNullElse(path.getFileName(), path);
  }

  /** Resolves the paths of one check, with one budget for their dangling links. */
  private static final class Links {
    private int budget = 40;

    /** Removes {@code .} and {@code ..}, the latter as the kernel does: after following links. */
    Path withoutDots(Path path) throws IOException {
      Path plain = Objects.requireNonNull(path.getRoot());
      for (Path name : path) {
        if (name.toString().equals("..")) {
          plain = parentOf(follow(plain));
        } else if (!name.toString().equals(".")) {
          plain = plain.resolve(name);
        }
      }
      return plain;
    }

    /** Returns the real path of a file, or the one that it would have once created. */
    Path follow(Path plain) throws IOException {
      Path existing = plain;
      Path missing = plain.getFileSystem().getPath("");
      while (true) {
        try {
          return existing.toRealPath().resolve(missing);
        } catch (NoSuchFileException absent) {
          if (existing.getParent() == null) {
            throw absent;
          }
          if (!Files.isSymbolicLink(existing)) {
            missing = nameOf(existing).resolve(missing);
            existing = parentOf(existing);
          } else if (--budget < 0) {
            throw new FileSystemException(null, null, "Too many levels of symbolic links");
          } else {
            existing = withoutDots(existing.resolveSibling(Files.readSymbolicLink(existing)));
          }
        }
      }
    }
  }
}
