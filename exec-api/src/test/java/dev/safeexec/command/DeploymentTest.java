package dev.safeexec.command;

import static dev.safeexec.command.Fixtures.isRoot;
import static dev.safeexec.command.Fixtures.onLinuxEngine;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.safeexec.Exec;
import dev.safeexec.testing.Await;
import dev.safeexec.testing.Essentials;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library works however it is packaged and whoever runs it. */
@LeakChecked
class DeploymentTest {

  private static final String ENGINE = onLinuxEngine() ? "linux" : "portable";
  private static final Path TESTS = Jvm.locationOf(Essentials.class);
  private static final Path LIBRARY = Jvm.locationOf(Exec.class);
  private static final Path GUAVA = Jvm.locationOf(ImmutableList.class);

  private static final Path GUAVA_INTERNALS =
      Jvm.locationOf(com.google.common.util.concurrent.internal.InternalFutures.class);

  @TempDir Path dir;

  @Test
  void asAUserWithoutPrivilegesOrAHome() throws Exception {
    Jvm jvm = Jvm.of(Essentials.class);
    if (isRoot()) {
      List<Path> entries = List.of(TESTS, LIBRARY, GUAVA);
      Command.of("cp", "-r").args(entries.stream().map(Path::toString).toList()).arg(dir).run();
      Command.of("chmod", "-R", "a+rX").arg(dir).run();
      jvm.classPath(entries.stream().map(entry -> dir.resolve(entry.getFileName())).toList())
          .with(
              builder -> builder.directory(dir.toFile()).environment().put("HOME", "/nonexistent"))
          .under(
              Needs.program("setpriv").toString(),
              "--reuid=65534",
              "--regid=65534",
              "--clear-groups");
    }
    assertWorks(jvm, ENGINE);
  }

  @Test
  void asPid1InANamespace() throws Exception {
    Command unshare =
        Command.of(
                Needs.program("unshare").toString(),
                isRoot() ? List.of() : List.of("--map-root-user"))
            .args("--pid", "--fork", "--kill-child", "--mount-proc");
    Needs.that(unshare.args("true").anyExitCode().run().exitCode() == 0, "PID namespaces");
    assertWorks(Jvm.of(Essentials.class).under(unshare.argv().toArray(String[]::new)), ENGINE);
  }

  @Test
  void asADaemonWhoseStdinAndStderrAreClosed() throws Exception {
    assertWorks(Jvm.of(Essentials.class).under("sh", "-c", "exec \"$@\" <&- 2>&-", "sh"), ENGINE);
  }

  @Test
  void onTheModulePath() throws Exception {
    Jvm jvm =
        Jvm.of(Essentials.class)
            .classPath(List.of(TESTS))
            .options("--module-path", Jvm.join(List.of(LIBRARY, GUAVA, GUAVA_INTERNALS)))
            .options("--add-modules=dev.safeexec", "--enable-native-access=dev.safeexec");
    assertWorks(jvm, ENGINE);
  }

  @LinuxEngineOnly
  @Test
  void whenNativeAccessIsDenied() throws Exception {
    Jvm jvm =
        Jvm.of(Essentials.class).withoutNativeAccess().options("--illegal-native-access=deny");
    assertThat(assertWorks(jvm, "portable")).containsIgnoringCase("native");
  }

  @Test
  void theLinkerIsLoadedForTheNativeEngineOnlyAndGuavaNotAtAll() throws Exception {
    Path log = dir.resolve("classes");
    assertWorks(Jvm.of(Essentials.class).options("-Xlog:class+load:file=" + log), ENGINE);
    String loaded = Files.readString(log);

    assertThat(loaded.contains(" java.lang.foreign.Linker "))
        .as("the foreign linker")
        .isEqualTo(onLinuxEngine());
    assertThat(loaded.contains(" com.google.common.")).as("Guava").isFalse();
  }

  @Test
  void aClassLoaderThatUsedTheLibraryIsCollected() throws Exception {
    List<String> output =
        Jvm.of(Redeploys.class)
            .classPath(List.of(TESTS))
            .run(Stream.of(TESTS, LIBRARY, GUAVA).map(Path::toString).toArray(String[]::new));
    assertThat(output).containsExactly(ENGINE, "ok", "collected");
  }

  /** Stands for a server whose thread calls an application and lives on after it. */
  static final class Redeploys {
    public static void main(String[] args) throws Exception {
      WeakReference<ClassLoader> loader = deploy(args);
      Await.until(
          "the class loader to be collected",
          ofSeconds(10),
          () -> {
            System.gc();
            return loader.get() == null;
          });
      System.out.println("collected");
    }

    private static WeakReference<ClassLoader> deploy(String[] classPath) throws Exception {
      var urls = new URL[classPath.length];
      for (int i = 0; i < urls.length; i++) {
        urls[i] = Path.of(classPath[i]).toUri().toURL();
      }
      try (var loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
        Thread.currentThread().setContextClassLoader(loader);
        Object engine = loader.loadClass("dev.safeexec.Exec").getMethod("engine").invoke(null);
        System.out.println(engine.getClass().getMethod("name").invoke(engine));
        Object application =
            loader.loadClass("dev.safeexec.testing.Essentials").getConstructor().newInstance();
        System.out.println(((Callable<?>) application).call());
        return new WeakReference<>(loader);
      } finally {
        Thread.currentThread().setContextClassLoader(null);
      }
    }
  }

  /** Returns the reason that the engine gave. */
  private static String assertWorks(Jvm jvm, String engine) throws Exception {
    List<String> output = jvm.run();
    assertThat(output).hasSize(3).startsWith(engine).endsWith("ok");
    return output.get(1);
  }
}
