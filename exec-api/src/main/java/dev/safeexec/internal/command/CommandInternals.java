package dev.safeexec.internal.command;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import dev.safeexec.internal.os.InheritedDescriptor;
import dev.safeexec.internal.run.Controls;

/** What forks, pools, clusters, the bridge and the fakes need of commands, and users do not. */
public final class CommandInternals {
  private CommandInternals() {}

  /** Begins to stop a child's tree, and does not wait. */
  public static void beginStop(Child child) {
    ((Controls.Holder) child.onExit()).controls().requestStop();
  }

  /** Begins to kill a child's tree, and does not wait. */
  public static void beginKill(Child child) {
    ((Controls.Holder) child.onExit()).controls().requestKill();
  }

  /** Makes an open descriptor, which the caller keeps open, the stdin of each child. */
  public static Command withStdinDescriptor(Command command, int descriptor) {
    return command.stdin(Source.stream(new InheritedDescriptor(descriptor)));
  }
}
