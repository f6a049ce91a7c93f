package dev.safeexec.internal.os.windows;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;

/**
 * Gives one process a Ctrl-C, the only request to end that console programs widely understand.
 *
 * <p>{@code GenerateConsoleCtrlEvent} reaches only the caller's own console, and every process on
 * it. So this does what a console does for that key: it starts a thread in the process at Windows'
 * exported {@code CtrlRoutine}, which calls the program's handlers. Nothing is written to the
 * process. The routine has one address in all processes of the same architecture.
 */
final class CtrlC {
  /** The rights to a process that {@link #send} needs. */
  static final int RIGHTS = 0x43A;

  private static final int CTRL_C_EVENT = 0;

  private CtrlC() {}

  /** Returns whether the process was asked. A 32-bit one cannot be. */
  static boolean send(long process) {
    try (NativeMemory is32Bit = new NativeMemory(Integer.BYTES)) {
      long routine = routine();
      if (routine < 0
          || Kernel32.IsWow64Process.call(process, is32Bit.address()) < 0
          || is32Bit.bytes().getInt(0) != 0) {
        return false;
      }
      long thread = Kernel32.CreateRemoteThread.call(process, 0, 0, routine, CTRL_C_EVENT, 0, 0);
      Handles.close(thread);
      return thread > 0;
    }
  }

  private static long routine() {
    byte[] name = "CtrlRoutine".getBytes(US_ASCII);
    try (NativeMemory library = NativeMemory.of("kernelbase.dll");
        NativeMemory symbol = new NativeMemory(name.length + 1)) {
      symbol.bytes().put(name);
      long module = Kernel32.GetModuleHandleW.call(library.address());
      return module < 0 ? module : Kernel32.GetProcAddress.call(module, symbol.address());
    }
  }
}
