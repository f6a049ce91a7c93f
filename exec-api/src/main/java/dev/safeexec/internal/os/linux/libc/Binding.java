package dev.safeexec.internal.os.linux.libc;

/** Picks the binding. The jar holds another version of this class for JDK 22 and later. */
final class Binding {
  private Binding() {}

  static Libc create() {
    return new JnaLibc();
  }
}
