package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Scratch;

/** A Landlock ruleset: all that it handles is refused, but for what its rules allow. */
final class Ruleset implements AutoCloseable {
  // The versions of Landlock's ABI that added these.
  static final int ABI_REPARENT = 2;
  static final int ABI_TRUNCATE = 3;
  static final int ABI_PORTS = 4;
  static final int ABI_SIGNALS = 6;

  static final long EXECUTE = 1;
  static final long WRITE_FILE = 1 << 1;
  static final long READ_FILE = 1 << 2;
  private static final long READ_DIRECTORY = 1 << 3;
  private static final long MAKE_DEVICES = 1 << 6 | 1 << 11;
  private static final long REPARENT = 1 << 13;
  static final long TRUNCATE = 1 << 14;
  private static final long FIRST_RIGHTS = REPARENT - 1;

  /** The rights that apply to what is not a directory. */
  static final long ON_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;

  static final long READ = EXECUTE | READ_FILE | READ_DIRECTORY;
  static final long WRITE = (FIRST_RIGHTS | REPARENT | TRUNCATE) & ~MAKE_DEVICES;

  private static final long BIND_TCP = 1;
  private static final long CONNECT_TCP = 2;
  private static final long SCOPE_SOCKETS_AND_SIGNALS = 3;

  private static final int ASK_VERSION = 1;
  private static final int RULE_PATH = 1;
  private static final int RULE_PORT = 2;

  /** Tests lower this, so that what stands in for an old kernel's gaps runs on a new one too. */
  static volatile int highestAbi = ABI_SIGNALS;

  private final long handled;
  private final OpenFile file;

  /**
   * Makes one with no rules.
   *
   * @param handlesPorts whether TCP is to be refused but for {@link #allowPort}
   */
  Ruleset(int abi, boolean handlesPorts) throws ErrnoException {
    handled =
        FIRST_RIGHTS | (abi >= ABI_REPARENT ? REPARENT : 0) | (abi >= ABI_TRUNCATE ? TRUNCATE : 0);
    try (Scratch attributes = Scratch.take(Scratch.SMALL)) {
      // An older kernel accepts the fields that it does not know, if they are 0.
      attributes
          .bytes
          .putLong(handled)
          .putLong(handlesPorts ? BIND_TCP | CONNECT_TCP : 0)
          .putLong(abi >= ABI_SIGNALS ? SCOPE_SOCKETS_AND_SIGNALS : 0);
      long size = attributes.bytes.position();
      file =
          new OpenFile(
              ErrnoException.check(
                  SandboxSyscall.LANDLOCK_CREATE_RULESET.call(attributes.address, size)));
    }
  }

  /** Returns the version of the ABI to use, or a negated errno if there is no Landlock. */
  static int abi() {
    return (int)
        Math.min(highestAbi, SandboxSyscall.LANDLOCK_CREATE_RULESET.call(0, 0, ASK_VERSION));
  }

  /** Allows those of the rights that apply to the file, or to all under the directory. */
  void allow(OpenFile target, long rights) throws ErrnoException {
    long result = add(RULE_PATH, rights & handled, target.fd());
    if (result == -ErrnoException.EINVAL) {
      result = add(RULE_PATH, rights & handled & ON_FILES, target.fd());
    }
    ErrnoException.check(result);
  }

  void allowPort(int port) throws ErrnoException {
    ErrnoException.check(add(RULE_PORT, CONNECT_TCP, port));
  }

  private long add(int type, long rights, long target) {
    try (Scratch rule = Scratch.take(Scratch.SMALL)) {
      rule.bytes.putLong(rights).putLong(target);
      return SandboxSyscall.LANDLOCK_ADD_RULE.call(file.fd(), type, rule.address);
    }
  }

  /** Binds the calling thread and its future children, for good. */
  void restrictThisThread() throws ErrnoException {
    ErrnoException.check(SandboxSyscall.LANDLOCK_RESTRICT_SELF.call(file.fd()));
  }

  @Override
  public void close() {
    file.close();
  }
}
