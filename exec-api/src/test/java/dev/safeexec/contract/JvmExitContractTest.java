package dev.safeexec.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.EngineInfo.Guarantee;
import dev.safeexec.command.Leftovers;
import dev.safeexec.command.Result;
import dev.safeexec.command.Signal;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("many-jvms")
class JvmExitContractTest extends Scene {
  /** A JVM that starts the command in its arguments, and exits at the end of its input. */
  static final class Owner {
    public static void main(String[] args) throws IOException {
      Command command = Command.of(List.of(args).subList(1, args.length));
      switch (args[0]) {
        case "spawn" -> command.spawn();
        case "detach" -> command.detached().spawn();
        case "run" -> command.leftovers(Leftovers.KEEP).run();
        case "inherit" -> command.stdout(Sink.inherit()).stderr(Sink.inherit()).run();
        default -> throw new IllegalArgumentException(args[0]);
      }
      System.out.println("started");
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  private Child owner(String how, Command command) {
    Child owner =
        jvm(Owner.class)
            .args(how)
            .args(command.argv())
            .stdin(Source.pipe())
            .leftovers(Leftovers.KEEP)
            .anyExit()
            .spawn();
    owner.stdout().awaitLine("started"::equals, PATIENCE);
    return owner;
  }

  /**
   * The signal goes to that JVM alone, so whatever else ends does so because of the library in it.
   */
  private static void kill(Child owner) {
    owner.signal(Signal.KILL);
    owner.waitFor();
  }

  @Test
  void anExitingJvmStopsItsChildren() {
    Child owner = owner("spawn", actor("enter=child", "hang"));
    await("child");
    assertThat(owner.waitFor().exitCode()).isZero();
    awaitGone("child");
  }

  @Test
  void aKilledJvmTakesItsTreesAlong() {
    assume(Guarantee.DIES_WITH_KILLED_JVM);
    Child owner =
        owner(
            "spawn", actor("startQuiet", "enter=grandchild", "hang", "end", "enter=child", "hang"));
    await("child", "grandchild");
    kill(owner);
    awaitGone("child", "grandchild");
  }

  @Test
  void aDetachedChildOutlivesTheJvm() throws IOException {
    Child owner = owner("detach", actor("enter=child", "await=go", "touch=answer"));
    await("child");
    kill(owner);
    touch("go");
    await("answer");
  }

  @Test
  void aLeftoverMayWriteToItsPipeAfterTheJvmHasGone() throws IOException {
    assume(Guarantee.OUTPUT_AFTER_EXIT);
    Command leaving =
        actor("start", "enter=leftover", "await=go", "count=50000", "touch=written", "end");
    kill(owner("run", leaving));
    touch("go");
    await("written");
  }

  @Test
  void inheritedStreamsAreTheJvmsOwn() {
    Result result = jvm(Owner.class).args("inherit").args(actor("out=1", "err=2").argv()).run();
    assertThat(result.stdout().lines()).containsExactly("1", "started");
    assertThat(result.stderr().lines()).endsWith("2");
  }
}
