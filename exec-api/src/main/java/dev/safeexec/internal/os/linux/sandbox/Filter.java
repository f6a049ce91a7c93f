package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.os.linux.libc.Scratch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A seccomp filter in native memory, ready to install. Each kind is built once. */
final class Filter {
  private static final int SET_MODE_FILTER = 1;

  /** Before Linux 5.16 a filter would otherwise turn on mitigations that slow the program. */
  private static final int SPEC_ALLOW = 4;

  private static final int NEW_LISTENER = 8;

  /** From Linux 5.19: a signal does not restart a call that the supervisor is already making. */
  private static final int WAIT_KILLABLE = 32;

  private static final int HEADER_SIZE = 16;

  /** Guarded by the class's monitor. */
  private static final Map<String, Filter> BUILT = new HashMap<>();

  private final Scratch program;

  private Filter(List<Long> code) {
    program = Scratch.take(HEADER_SIZE + code.size() * Long.BYTES);
    program.bytes.putLong(code.size()).putLong(program.address + HEADER_SIZE);
    for (long instruction : code) {
      program.bytes.putLong(instruction);
    }
  }

  static synchronized Filter of(Network network, int abi) {
    return BUILT.computeIfAbsent(
        network.name() + abi, _ -> new Filter(BpfWriter.write(FilterTable.build(network, abi))));
  }

  /** Binds the calling thread and its future children for good, and returns the listener. */
  int installOnThisThread() throws ErrnoException {
    int flags = SPEC_ALLOW | NEW_LISTENER;
    long listener =
        SandboxSyscall.SECCOMP.call(SET_MODE_FILTER, flags | WAIT_KILLABLE, program.address);
    if (listener == -ErrnoException.EINVAL) {
      listener = SandboxSyscall.SECCOMP.call(SET_MODE_FILTER, flags, program.address);
    }
    return ErrnoException.check(listener);
  }
}
