package dev.safeexec.internal.os.linux.libc;

/** Picks the binding on JDK 22 and later, where JNA is never loaded. */
final class Binding {
  static final Libc LIBC = new ForeignLibc();

  private Binding() {}
}
