package dev.safeexec.internal.os.linux.sandbox;

import static dev.safeexec.internal.os.linux.libc.Descriptors.AT_FDCWD;
import static dev.safeexec.internal.os.linux.sandbox.OpenFile.AT_EMPTY_PATH;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.sandbox.MetadataCall.Change;
import dev.safeexec.internal.os.linux.sandbox.MetadataCall.Target;
import dev.safeexec.internal.os.unix.Errno;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Changes a file's mode, owner, times or size for a sandboxed thread, if the file is in a write
 * grant. The JVM copies the path, pins the file, checks where that file is, and changes that very
 * file, so the child gains nothing by swapping the path or a link meanwhile. It does so without
 * capabilities, as the child would.
 */
final class MetadataCalls {
  /** The set-user-ID and set-group-ID bits. */
  static final int SET_ID = 06000;

  private static final int AT_SYMLINK_NOFOLLOW = 0x100;
  private static final int RESOLVE_NO_MAGICLINKS = 2;
  private static final int TIMES_SIZE = 4 * Long.BYTES;

  /** How C libraries name a descriptor. Here it would be the JVM's, so it is taken apart. */
  private static final Pattern OWN_DESCRIPTOR =
      Pattern.compile(
          "/(?:proc/self|proc/thread-self|dev)/fd/(\\d{1,9})(?:/+(.*))?", Pattern.DOTALL);

  private final WaitingCall call;
  private final MetadataCall kind;
  private final int firstValue;

  // The file is at this path from that descriptor of the child; an empty path is the latter itself.
  private int base = AT_FDCWD;
  private byte[] path = new byte[0];
  private boolean follows;

  private MetadataCalls(WaitingCall call, MetadataCall kind) {
    this.call = call;
    this.kind = kind;
    firstValue = kind.target == Target.RELATIVE_PATH ? 2 : 1;
  }

  /** Makes the call, or throws the errno that the child is to get. */
  static void make(WaitingCall call, MetadataCall kind, WriteGrants grants) throws ErrnoException {
    new MetadataCalls(call, kind).make(grants);
  }

  private void make(WriteGrants grants) throws ErrnoException {
    readTarget();
    long[] times = readTimes();
    Capabilities own = Capabilities.current();
    try (OpenFile start = pinBase()) {
      call.requireWaiting();
      own.suspended().apply();
      if (path.length == 0) {
        change(start, times, grants);
      } else {
        try (OpenFile file = resolve(start)) {
          change(file, times, grants);
        }
      }
    } finally {
      own.apply();
    }
  }

  private void readTarget() throws ErrnoException {
    int flags = kind.flags == FilterTable.NO ? 0 : (int) call.argument(kind.flags);
    if ((flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)) != 0) {
      throw new ErrnoException(ErrnoException.EINVAL);
    }
    follows = kind.target != Target.LINK && (flags & AT_SYMLINK_NOFOLLOW) == 0;
    if (kind.target == Target.DESCRIPTOR || kind.target == Target.RELATIVE_PATH) {
      base = (int) call.argument(0);
    }
    long address = call.argument(firstValue - 1);
    boolean nullMeansDescriptor = kind == MetadataCall.UTIMENSAT || kind == MetadataCall.FUTIMESAT;
    if (kind.target == Target.DESCRIPTOR || (address == 0 && nullMeansDescriptor)) {
      if (base < 0) {
        throw new ErrnoException(Errno.EBADF);
      }
      return;
    }
    path = call.readPath(address);
    if (path.length == 0 && (flags & AT_EMPTY_PATH) == 0) {
      throw new ErrnoException(Errno.ENOENT);
    }
    Matcher own = OWN_DESCRIPTOR.matcher(new String(path, ISO_8859_1));
    if (own.matches() && (follows || own.group(2) != null)) {
      base = Integer.parseInt(own.group(1));
      path = Objects.requireNonNullElse(own.group(2), "").getBytes(ISO_8859_1);
    }
  }

  /** Returns the two times as seconds and nanoseconds, or nothing for "now" and for other calls. */
  private long[] readTimes() throws ErrnoException {
    long address = call.argument(firstValue);
    if (address == 0 || kind.change.compareTo(Change.SECONDS) < 0) {
      return new long[0];
    }
    if (kind.change == Change.SECONDS) {
      ByteBuffer seconds = call.read(address, TIMES_SIZE / 2);
      return new long[] {seconds.getLong(), 0, seconds.getLong(), 0};
    }
    long[] times = new long[4];
    call.read(address, TIMES_SIZE).asLongBuffer().get(times);
    for (int i = 1; kind.change == Change.MICROSECONDS && i < times.length; i += 2) {
      if (times[i] < 0 || times[i] >= 1_000_000) {
        throw new ErrnoException(ErrnoException.EINVAL);
      }
      times[i] *= 1000;
    }
    return times;
  }

  private OpenFile pinBase() throws ErrnoException {
    if (path.length > 0 && path[0] == '/') {
      return OpenFile.pin(OpenFile.ascii("/"));
    }
    try {
      String entry = base == AT_FDCWD ? "/cwd" : "/fd/" + base;
      return OpenFile.pin(OpenFile.ascii("/proc/" + call.thread() + entry));
    } catch (ErrnoException e) {
      throw e.errno == Errno.ENOENT ? new ErrnoException(Errno.EBADF) : e;
    }
  }

  private OpenFile resolve(OpenFile start) throws ErrnoException {
    try (Scratch how = Scratch.take(Scratch.SMALL)) {
      int flags = OpenFile.O_PATH | Descriptors.O_CLOEXEC | (follows ? 0 : OpenFile.O_NOFOLLOW);
      how.bytes.putLong(flags).putLong(0).putLong(RESOLVE_NO_MAGICLINKS);
      return new OpenFile(
          ErrnoException.check(
              SandboxSyscall.OPENAT2.at(start.fd(), path, how.address, how.bytes.position())));
    }
  }

  private void change(OpenFile file, long[] times, WriteGrants grants) throws ErrnoException {
    int type = file.mode() & OpenFile.S_IFMT;
    boolean ordinary =
        type == OpenFile.S_IFREG
            || type == OpenFile.S_IFDIR
            || type == OpenFile.S_IFLNK
            || type == OpenFile.S_IFIFO;
    if (!ordinary || !grants.contain(file)) {
      throw new ErrnoException(kind.change == Change.SIZE ? Errno.EACCES : Errno.EPERM);
    }
    long value = call.argument(firstValue);
    ErrnoException.check(
        switch (kind.change) {
          case MODE -> setMode(file, type, (int) value);
          case OWNER ->
              SandboxSyscall.FCHOWNAT.at(
                  file.fd(), new byte[0], value, call.argument(firstValue + 1), AT_EMPTY_PATH);
          case SIZE -> setSize(file, value);
          case SECONDS, MICROSECONDS, NANOSECONDS -> setTimes(file, times);
        });
  }

  private static long setMode(OpenFile file, int type, int mode) {
    if (type == OpenFile.S_IFLNK) {
      return -ErrnoException.EOPNOTSUPP;
    }
    return (mode & SET_ID) != 0 && type != OpenFile.S_IFDIR
        ? -Errno.EPERM
        : SandboxSyscall.FCHMODAT.at(AT_FDCWD, file.link(), mode);
  }

  private long setSize(OpenFile file, long size) throws ErrnoException {
    if (size > Rlimit.FILE_SIZE.of(call.thread())) {
      return -ErrnoException.EFBIG;
    }
    try (Scratch link = Scratch.take(Scratch.SMALL)) {
      return SandboxSyscall.TRUNCATE.call(link.string(file.link()), size);
    }
  }

  private static long setTimes(OpenFile file, long[] times) {
    try (Scratch copy = Scratch.take(TIMES_SIZE)) {
      copy.bytes.asLongBuffer().put(times);
      return SandboxSyscall.UTIMENSAT.at(
          file.fd(), new byte[0], times.length == 0 ? 0 : copy.address, AT_EMPTY_PATH);
    }
  }
}
