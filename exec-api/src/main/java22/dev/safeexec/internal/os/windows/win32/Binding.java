package dev.safeexec.internal.os.windows.win32;

/** Picks the binding on JDK 22 and later, where JNA is never loaded. */
final class Binding {
  private Binding() {}

  static Win32 load() {
    return new ForeignWin32();
  }
}
