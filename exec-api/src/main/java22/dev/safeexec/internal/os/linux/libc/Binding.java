package dev.safeexec.internal.os.linux.libc;

/** Picks the binding on JDK 22 and later, where JNA is never loaded. */
final class Binding {
  private Binding() {}

  static Libc create() {
    return new ForeignLibc();
  }
}
