package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.windows.win32.Kernel32;
import dev.safeexec.internal.os.windows.win32.NativeMemory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One call of {@code CreateProcessW}.
 *
 * @param handle the new process, for the caller to close
 */
record ProcessCreation(long handle, long pid) {
  private static final int DETACHED_PROCESS = 0x8;
  private static final int CREATE_NO_WINDOW = 0x0800_0000;
  private static final int UNICODE_ENVIRONMENT_AND_EXTENDED_INFO = 0x400 | 0x8_0000;
  private static final int STARTF_USESTDHANDLES = 0x100;
  private static final int HANDLE_FLAG_INHERIT = 1;
  private static final int ATTRIBUTE_HANDLE_LIST = 0x2_0002;
  private static final int ATTRIBUTE_JOB_LIST = 0x2_000D;

  // One block holds a STARTUPINFOEXW, a PROCESS_INFORMATION, and the attribute list with its
  // values.
  private static final int STARTUP_INFO_SIZE = 112;
  private static final int FLAGS = 60;
  private static final int STANDARD_HANDLES = 80;
  private static final int ATTRIBUTE_LIST_POINTER = 104;
  private static final int NEW_PROCESS = 112;
  private static final int NEW_THREAD = 120;
  private static final int NEW_PID = 128;
  private static final int JOB = 136;
  private static final int ATTRIBUTE_LIST_SIZE = 144;
  private static final int ATTRIBUTE_LIST = 160;
  private static final int BLOCK_SIZE = 512;

  /**
   * The JDK starts processes under this monitor, and lets them inherit every handle that is
   * inheritable. Ours are so only while we hold it, or a stranger could keep our pipes open.
   */
  private static final Object JDK_LAUNCHES =
      Objects.requireNonNullElse(
          Class.forName(Process.class.getModule(), "java.lang.ProcessImpl"), ProcessCreation.class);

  /** Tells whether the child gets a hidden console of its own, and not the JVM's. */
  static boolean getsOwnConsole(ProcessSpec spec, ChildStreams streams) {
    return !streams.usesConsole() && (spec.ownSession() || Kernel32.GetConsoleCP.call() < 0);
  }

  /** Starts a child inside a job, and closes our copies of its handles. */
  static ProcessCreation start(
      ProcessSpec spec, WindowsCommandLine line, ChildStreams streams, Job job)
      throws LaunchException {
    Path directory = spec.directory();
    return create(
        line,
        EnvironmentBlock.of(System.getenv(), spec.keptVariables(), spec.variables()),
        directory == null ? "" : directory.toAbsolutePath().toString(),
        // With no console at all, each console program that the child starts would open a window.
        getsOwnConsole(spec, streams) ? CREATE_NO_WINDOW : 0,
        streams,
        job.handle());
  }

  /** Starts a program that outlives the JVM, and holds nothing of it but the streams. */
  static void startHelper(WindowsCommandLine line, ChildStreams streams) throws LaunchException {
    String environment = EnvironmentBlock.of(Map.of(), Set.of(), Map.of());
    Handles.close(
        create(line, environment, WindowsProgram.systemRoot(), DETACHED_PROCESS, streams, 0)
            .handle);
  }

  /** An empty directory stands for the JVM's, and a job of 0 for none. */
  private static ProcessCreation create(
      WindowsCommandLine line,
      String environment,
      String directory,
      int flags,
      ChildStreams streams,
      long job)
      throws LaunchException {
    try (NativeMemory block = new NativeMemory(BLOCK_SIZE);
        NativeMemory application = NativeMemory.of(line.application());
        NativeMemory commandLine = NativeMemory.of(line.text());
        NativeMemory variables = NativeMemory.of(environment);
        NativeMemory workingDirectory = NativeMemory.of(directory)) {
      long at = block.address();
      describe(block, streams, job);
      try {
        attach(at, ATTRIBUTE_HANDLE_LIST, STANDARD_HANDLES, streams.distinctHandles());
        if (job != 0) {
          attach(at, ATTRIBUTE_JOB_LIST, JOB, 1);
        }
        WindowsCodes.orLaunchFailure(
            createInheriting(
                streams,
                application.address(),
                commandLine.address(),
                0,
                0,
                1,
                flags | UNICODE_ENVIRONMENT_AND_EXTENDED_INFO,
                variables.address(),
                directory.isEmpty() ? 0 : workingDirectory.address(),
                at,
                at + NEW_PROCESS));
      } finally {
        Kernel32.DeleteProcThreadAttributeList.call(at + ATTRIBUTE_LIST);
      }
      ByteBuffer bytes = block.bytes();
      Handles.close(bytes.getLong(NEW_THREAD));
      return new ProcessCreation(
          bytes.getLong(NEW_PROCESS), Integer.toUnsignedLong(bytes.getInt(NEW_PID)));
    }
  }

  private static void describe(NativeMemory block, ChildStreams streams, long job)
      throws LaunchException {
    long at = block.address();
    ByteBuffer bytes = block.bytes();
    bytes.putInt(0, STARTUP_INFO_SIZE).putInt(FLAGS, STARTF_USESTDHANDLES);
    for (int stream = 0; stream < 3; stream++) {
      bytes.putLong(STANDARD_HANDLES + stream * Long.BYTES, streams.handle(stream));
    }
    bytes.putLong(JOB, job);
    bytes.putLong(ATTRIBUTE_LIST_POINTER, at + ATTRIBUTE_LIST);
    bytes.putLong(ATTRIBUTE_LIST_SIZE, BLOCK_SIZE - ATTRIBUTE_LIST);
    WindowsCodes.orLaunchFailure(
        Kernel32.InitializeProcThreadAttributeList.call(
            at + ATTRIBUTE_LIST, 2, 0, at + ATTRIBUTE_LIST_SIZE));
  }

  private static void attach(long block, int attribute, int offset, int handles)
      throws LaunchException {
    WindowsCodes.orLaunchFailure(
        Kernel32.UpdateProcThreadAttribute.call(
            block + ATTRIBUTE_LIST,
            0,
            attribute,
            block + offset,
            (long) handles * Long.BYTES,
            0,
            0));
  }

  private static long createInheriting(ChildStreams streams, long... arguments) {
    synchronized (JDK_LAUNCHES) {
      try {
        for (int stream = 0; stream < streams.distinctHandles(); stream++) {
          Kernel32.SetHandleInformation.call(
              streams.handle(stream), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        }
        return Kernel32.CreateProcessW.call(arguments);
      } finally {
        streams.closeHandles();
      }
    }
  }
}
