package dev.safeexec.internal.os.windows.win32;

/** Picks the binding. The jar holds another version of this class for JDK 22 and later. */
final class Binding {
  private Binding() {}

  static Win32 load() {
    return new JnaWin32();
  }
}
