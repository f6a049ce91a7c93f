package dev.safeexec.testing;

import static dev.safeexec.command.Command.shell;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.safeexec.Exec;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExecTimeoutException;
import dev.safeexec.command.Sink;
import dev.safeexec.command.Source;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * A program that uses the main features once and prints the engine, its reason and "ok". It needs
 * nothing but the library, so it runs on any class path.
 */
public final class Essentials implements Callable<String> {
  public static void main(String[] args) {
    String outcome = new Essentials().call();
    System.out.println(Exec.engine().name());
    System.out.println(Exec.engine().reason().replace('\n', ' '));
    System.out.println(outcome);
  }

  @Override
  public String call() {
    expect("a b", Exec.file("echo", "a b").stdout().trimmed());
    expect(3, shell("exit 3").anyExitCode().runAsync().join().exitCode());
    expect(300_000L, Exec.spawn("seq", "300000").stdout().lines().count());
    var lines = new ArrayList<String>();
    Command.of("cat")
        .stdin(Source.stream(new ByteArrayInputStream(new byte[] {'x'})))
        .pipeTo(Command.of("cat").stdout(Sink.lines(lines::add)))
        .run();
    expect(List.of("x"), lines);

    // Orphans that nobody reaps must count as dead, or this would sit out the whole grace.
    Command tree = shell("sleep 100 & echo $!; wait").killGrace(ofSeconds(100));
    long grandchild = Long.parseLong(tree.spawn().stdout().lines().findFirst().orElseThrow());
    expect(false, Processes.isAlive(grandchild));
    try {
      return "no timeout: " + Command.of("sleep", "100").timeout(ofMillis(10)).run();
    } catch (ExecTimeoutException expected) {
      return "ok";
    }
  }

  private static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError("Expected " + expected + " but got " + actual);
    }
  }
}
