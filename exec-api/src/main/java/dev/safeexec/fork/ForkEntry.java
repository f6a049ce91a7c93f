package dev.safeexec.fork;

import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.Entry;
import dev.safeexec.internal.ipc.jvm.Program;
import dev.safeexec.internal.ipc.jvm.TypedChannel;
import dev.safeexec.internal.ipc.link.Flag;
import java.util.List;

/** What the JVM behind a {@link Fork} does. */
final class ForkEntry implements Entry {
  @Override
  public void run(Endpoint parent, List<Program> programs) throws Throwable {
    Program program = programs.get(0);
    @SuppressWarnings("unchecked") // The wires were derived from this class's declaration.
    ForkMain<Object, Object> main = (ForkMain<Object, Object>) program.create();
    parent.link().raise(Flag.READY);
    main.run(new TypedChannel<>(parent, program.input(), program.output(), "The parent"));
  }
}
