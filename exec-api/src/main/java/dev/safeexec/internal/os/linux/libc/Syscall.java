package dev.safeexec.internal.os.linux.libc;

/** System calls by name. Each returns its result or the negated errno; none is retried. */
public enum Syscall {
  READ(0, 63),
  WRITE(1, 64),
  OPENAT(257, 56),
  CLOSE(3, 57),
  PIPE2(293, 59),
  FCNTL(72, 25),
  IOCTL(16, 29),
  LSEEK(8, 62),
  CLOSE_RANGE(436, 436),
  GETDENTS64(217, 61),
  READLINKAT(267, 78),
  CHDIR(80, 49),
  UNSHARE(272, 97),
  PRLIMIT64(302, 261),
  PRCTL(157, 167),
  GETTID(186, 178),
  TGKILL(234, 131),
  RT_SIGPROCMASK(14, 135),
  PPOLL(271, 73),
  EPOLL_CREATE1(291, 20),
  EPOLL_CTL(233, 21),
  EPOLL_PWAIT(281, 22),
  SOCKETPAIR(53, 199),
  PIDFD_OPEN(434, 434),
  WAITID(247, 95),
  KILL(62, 129),
  GETPID(39, 172),
  GETSID(124, 156),
  GETPGID(121, 155),
  RT_SIGACTION(13, 134),
  MEMFD_CREATE(319, 279),
  FTRUNCATE(77, 46),
  FALLOCATE(285, 47),
  MMAP(9, 222),
  MUNMAP(11, 215),
  MADVISE(28, 233),
  FUTEX(202, 98),
  SOCKET(41, 198),
  CONNECT(42, 203),
  SENDMSG(46, 211),
  RECVMSG(47, 212),
  DUP3(292, 24),
  FSTAT(5, 80),
  FSTATFS(138, 44),
  SETSOCKOPT(54, 208),
  BIND(49, 200),
  LISTEN(50, 201),
  GETSOCKNAME(51, 204),
  SHUTDOWN(48, 210);

  /** Whether this is x86-64. The only other choice is AArch64. */
  public static final boolean X86_64 = "amd64".equals(System.getProperty("os.arch"));

  private final int x8664;
  private final int aarch64;

  Syscall(int x8664, int aarch64) {
    this.x8664 = x8664;
    this.aarch64 = aarch64;
  }

  /** Makes the call with one argument. */
  public long call(long a) {
    return call(a, 0, 0, 0, 0, 0);
  }

  /** Makes the call with two arguments. */
  public long call(long a, long b) {
    return call(a, b, 0, 0, 0, 0);
  }

  /** Makes the call with three arguments. */
  public long call(long a, long b, long c) {
    return call(a, b, c, 0, 0, 0);
  }

  /** Makes the call with four arguments. */
  public long call(long a, long b, long c, long d) {
    return call(a, b, c, d, 0, 0);
  }

  /** Makes the call with six arguments; pass 0 for those that it lacks. */
  public long call(long a, long b, long c, long d, long e, long f) {
    return raw(X86_64 ? x8664 : aarch64, a, b, c, d, e, f);
  }

  /** Makes a call by its number on this architecture. */
  public static long raw(long number, long a, long b, long c, long d, long e, long f) {
    return Libc.get().syscall(number, a, b, c, d, e, f);
  }
}
