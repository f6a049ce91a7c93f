package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What every sandbox grants of this system. Whole trees that applications keep secrets in are left
 * out: /etc, /opt, /usr/src, /usr/local itself, and /proc, which shows other processes' arguments.
 */
final class SystemFiles {
  private static final String PROGRAMS =
      """
      /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/include
      /usr/local/bin /usr/local/sbin /usr/local/lib /usr/local/lib64 /usr/local/libexec
      /usr/local/share /usr/local/include /bin /sbin /lib /lib64 /nix/store
      """;

  private static final String PUBLIC_FACTS =
      """
      /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/pki/tls/certs
      /etc/pki/tls/openssl.cnf /var/cache/fontconfig /dev/random /dev/urandom
      /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
      """;

  /** The names in /etc and /usr/local/etc that are granted, if everyone may read them. */
  private static final Pattern CONFIGURATION =
      Pattern.compile(
          String.join(
              "|",
              "ld\\.so\\.cache|ld-musl-.*\\.path|localtime|timezone|locale\\.alias|os-release",
              "passwd|group|nsswitch\\.conf|mime\\.types|magic|terminfo|fonts|papersize",
              "crypto-policies|gitconfig|ImageMagick-\\d+|java(-\\d+-openjdk)?|perl|python3[.\\d]*"));

  private static final String SINKS = "/dev/null /dev/zero /dev/full";

  private static final String NAME_LOOKUP =
      "/etc/hosts /etc/resolv.conf /etc/host.conf /etc/gai.conf /etc/services /etc/protocols";

  /** How long a list serves, before packages installed since are looked for. */
  private static final long LIFETIME = Times.SECOND;

  private static volatile @Nullable SystemFiles latest;

  private record Grant(OsString path, long rights) {}

  private final long listedAt = System.nanoTime();
  private final List<Grant> always = new ArrayList<>();
  private final List<Grant> withNetwork = new ArrayList<>();

  private SystemFiles() throws ErrnoException {
    Set<Object> seen = new HashSet<>();
    List<String> readable = words(PROGRAMS + PUBLIC_FACTS);
    addConfiguration("/etc", readable);
    // What is built from source keeps it here, such as the security policy of ImageMagick 7.
    addConfiguration("/usr/local/etc", readable);
    list(readable, Ruleset.READ, always, seen);
    list(words(SINKS), Ruleset.READ_FILE | Ruleset.WRITE_FILE, always, seen);
    list(words(NAME_LOOKUP), Ruleset.READ, withNetwork, seen);
  }

  private static void addConfiguration(String directory, List<String> paths) throws ErrnoException {
    try (OpenFile etc =
        OpenFile.open(Descriptors.AT_FDCWD, OpenFile.ascii(directory), Descriptors.O_RDONLY)) {
      for (List<byte[]> some = DirectoryEntries.next(etc);
          !some.isEmpty();
          some = DirectoryEntries.next(etc)) {
        for (byte[] name : some) {
          String text = OsString.of(name).text();
          if (CONFIGURATION.matcher(text).matches()) {
            paths.add(directory + "/" + text);
          }
        }
      }
    } catch (ErrnoException e) {
      skipUnlessShortage(e);
    }
  }

  /** Adds them to a ruleset. */
  static void allow(Ruleset rules, boolean network) throws ErrnoException {
    SystemFiles files = latest;
    if (files == null || System.nanoTime() - files.listedAt > LIFETIME) {
      files = new SystemFiles();
      latest = files;
    }
    allow(rules, files.always);
    if (network) {
      allow(rules, files.withNetwork);
    }
  }

  private static void allow(Ruleset rules, List<Grant> grants) throws ErrnoException {
    for (Grant grant : grants) {
      try (OpenFile file = OpenFile.pin(grant.path().bytes())) {
        rules.allow(file, grant.rights());
      } catch (ErrnoException e) {
        skipUnlessShortage(e);
      }
    }
  }

  /** A missing file is normal. A missing rule is not: ImageMagick would run without its policy. */
  private static void skipUnlessShortage(ErrnoException e) throws ErrnoException {
    if (e.isShortage()) {
      throw e;
    }
  }

  private static void list(List<String> paths, long rights, List<Grant> grants, Set<Object> seen) {
    for (String path : paths) {
      try {
        PosixFileAttributes file = Files.readAttributes(Path.of(path), PosixFileAttributes.class);
        if (file.permissions().contains(PosixFilePermission.OTHERS_READ)
            && seen.add(file.fileKey())) {
          long applicable = file.isDirectory() ? rights : rights & Ruleset.ON_FILES;
          grants.add(new Grant(OsString.of(path), applicable));
        }
      } catch (IOException absent) {
        // No system has them all.
      }
    }
  }

  private static List<String> words(String text) {
    return new ArrayList<>(List.of(text.split("\\s+", 0)));
  }
}
