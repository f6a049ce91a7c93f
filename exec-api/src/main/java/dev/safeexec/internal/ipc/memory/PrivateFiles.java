package dev.safeexec.internal.ipc.memory;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Creates files that no other user can open, by their mode or, on Windows, their access list. */
public final class PrivateFiles {
  static final boolean WINDOWS = File.separatorChar == '\\';

  private static volatile @Nullable UserPrincipal user;

  private PrivateFiles() {}

  /** Creates an empty file, which must not exist yet. */
  public static void createFile(Path file) throws IOException {
    Files.createFile(file, ownerOnly(file, "rw-------"));
  }

  /** Creates a directory, which must not exist yet. */
  public static void createDirectory(Path directory) throws IOException {
    Files.createDirectory(directory, ownerOnly(directory, "rwx------"));
  }

  /** Creates a directory with a name that nobody can guess. */
  public static Path createTempDirectory(Path parent, String prefix) throws IOException {
    return Files.createTempDirectory(
        parent, prefix, ownerOnly(parent.resolve(prefix), "rwx------"));
  }

  /** Returns who owns the files that this JVM creates. It may create one in {@code directory}. */
  public static UserPrincipal user(Path directory) throws IOException {
    UserPrincipal known = user;
    if (known == null) {
      // The property user.name can be set to anything, and a service's account is not found by it.
      Path probe = Files.createTempFile(directory, "safe-exec-", null);
      try {
        known = Files.getOwner(probe);
        user = known;
      } finally {
        Files.delete(probe);
      }
    }
    return known;
  }

  private static FileAttribute<?> ownerOnly(Path file, String mode) throws IOException {
    if (!WINDOWS) {
      return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
    }
    return new AccessList(
        List.of(
            AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(user(Objects.requireNonNull(file.toAbsolutePath().getParent())))
                .setPermissions(AclEntryPermission.values())
                .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
                .build()));
  }

  private record AccessList(List<AclEntry> value) implements FileAttribute<List<AclEntry>> {
    @Override
    public String name() {
      return "acl:acl";
    }
  }
}
