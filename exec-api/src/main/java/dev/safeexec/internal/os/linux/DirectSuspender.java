package dev.safeexec.internal.os.linux;

import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Suspender;
import java.util.List;

/** Suspends and resumes by system call. */
final class DirectSuspender implements Suspender {
  private static final int SIGSTOP = 19;

  @Override
  public boolean suspend(List<ProcessHandle> processes) {
    return send(SIGSTOP, processes);
  }

  @Override
  public void resume(List<ProcessHandle> processes) {
    send(LinuxProcess.SIGCONT, processes);
  }

  private static boolean send(int signal, List<ProcessHandle> processes) {
    boolean all = true;
    for (ProcessHandle process : processes) {
      all &= Syscall.KILL.call(process.pid(), signal) == 0;
    }
    return all;
  }
}
