package dev.safeexec.internal.os.windows.win32;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions that the engine calls. Each name is the C name. All are in Windows 10. */
public enum Kernel32 {
  CancelIoEx,
  CloseHandle,
  CreateEventW(Returns.POINTER),
  CreateFileW(Returns.POINTER),
  CreateIoCompletionPort(Returns.POINTER),
  CreateJobObjectW(Returns.POINTER),
  CreateNamedPipeW(Returns.POINTER),
  CreatePipe,
  CreateProcessW,
  CreateRemoteThread(Returns.POINTER),
  DeleteProcThreadAttributeList,
  DuplicateHandle,
  GetConsoleCP,
  GetConsoleMode,
  GetExitCodeProcess,
  GetModuleHandleW(Returns.POINTER),
  GetOverlappedResult,
  GetProcAddress(Returns.POINTER),
  GetQueuedCompletionStatus,
  GetStdHandle(Returns.POINTER),
  InitializeProcThreadAttributeList,
  IsProcessInJob,
  IsWow64Process,
  LocalAlloc(Returns.POINTER),
  LocalFree,
  OpenProcess(Returns.POINTER),
  PeekNamedPipe,
  PostQueuedCompletionStatus,
  QueryFullProcessImageNameW,
  QueryInformationJobObject,
  ReadFile,
  SetFileCompletionNotificationModes,
  SetHandleInformation,
  SetInformationJobObject,
  TerminateJobObject,
  TerminateProcess,
  UpdateProcThreadAttribute,
  WaitForSingleObject(Returns.STATUS),
  WriteFile;

  /** The most arguments that any of them takes. */
  static final int MOST_ARGUMENTS = 10;

  /** Written under the class's monitor. Set by no initializer, whose failure would be for good. */
  private static volatile @Nullable Win32 binding;

  private enum Returns {
    /** 32 bits, of which zero is a failure. Also stands for a result that nobody reads. */
    BOOL,
    /** 32 bits, of which all ones is a failure. */
    STATUS,
    /** A handle or an address, of which zero and all ones are failures. */
    POINTER
  }

  private final Returns returns;

  Kernel32() {
    this(Returns.BOOL);
  }

  Kernel32(Returns returns) {
    this.returns = returns;
  }

  /**
   * Loads the binding unless it is loaded.
   *
   * @throws LinkageError if it cannot load
   * @throws IllegalCallerException if native access is denied
   */
  public static synchronized void bind() {
    if (binding == null) {
      binding = new Win32();
    }
  }

  static Win32 binding() {
    return Objects.requireNonNull(binding, "bind() comes first");
  }

  /** Calls the function, and returns its result or the negated {@code GetLastError}. */
  public long call(long... arguments) {
    return binding().call(this, arguments);
  }

  boolean returnsPointer() {
    return returns == Returns.POINTER;
  }

  /** Makes the result of {@link #call} from the return register and the thread's last error. */
  long result(long register, int lastError) {
    long value = returnsPointer() ? register : (int) register;
    boolean failed =
        (value == 0 && returns != Returns.STATUS) || (value == -1 && returns != Returns.BOOL);
    return failed ? -Math.max(1, Integer.toUnsignedLong(lastError)) : value;
  }
}
