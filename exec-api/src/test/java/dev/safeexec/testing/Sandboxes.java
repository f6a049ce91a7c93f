package dev.safeexec.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ImmutableList;
import dev.safeexec.command.Command;
import dev.safeexec.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What tests of sandboxes and limits share. */
public final class Sandboxes {
  private Sandboxes() {}

  /** Skips the test where sandboxes do not work. */
  public static void need() {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "This test needs Linux");
    Needs.that(Sandbox.support().isAvailable(), "sandboxes. " + Sandbox.support());
  }

  /** Tells whether the tests run as root. */
  public static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /** Describes a JVM that is not root's. Its classes are copied to where that user can read. */
  public static Jvm ordinaryJvm(Class<?> main, Path directory) throws IOException {
    if (!isRoot()) {
      return Jvm.of(main);
    }
    List<Path> classPath = new ArrayList<>();
    for (Class<?> type : List.of(main, Sandbox.class, ImmutableList.class)) {
      Path copy = directory.resolve("classes" + classPath.size());
      Command.of("cp", "-r").arg(Jvm.locationOf(type)).arg(copy).run();
      classPath.add(copy);
    }
    Command.of("chmod", "-R", "a+rX").arg(directory).run();
    return Jvm.of(main)
        .classPath(classPath)
        .with(builder -> builder.environment().put("PATH", "/usr/bin:/bin"))
        .under(
            Needs.program("setpriv").toString(),
            "--reuid=65534",
            "--regid=65534",
            "--clear-groups");
  }
}
