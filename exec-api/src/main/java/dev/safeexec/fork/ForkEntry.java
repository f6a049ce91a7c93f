package dev.safeexec.fork;

import dev.safeexec.internal.ipc.jvm.Endpoint;
import dev.safeexec.internal.ipc.jvm.EntryPoint;
import dev.safeexec.internal.ipc.jvm.TypedChannel;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.Flag;
import java.util.List;

/** What the JVM behind a {@link Fork} does. */
final class ForkEntry implements EntryPoint {
  @Override
  public void run(Endpoint parent, List<UserClass> programs) throws Throwable {
    UserClass program = programs.get(0);
    @SuppressWarnings("unchecked") // The formats were derived from this class's declaration.
    ForkMain<Object, Object> main = (ForkMain<Object, Object>) program.create();
    parent.link().raise(Flag.READY);
    main.run(new ParentChannel(parent, program));
  }

  private static final class ParentChannel extends TypedChannel<Object, Object>
      implements Channel<Object, Object> {
    ParentChannel(Endpoint parent, UserClass program) {
      super(parent, program.input(), program.output(), "The parent");
    }
  }
}
