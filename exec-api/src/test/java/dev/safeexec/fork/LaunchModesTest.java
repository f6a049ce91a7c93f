package dev.safeexec.fork;

import static dev.safeexec.fork.Puppet.Act.OPTIONS;
import static dev.safeexec.fork.Puppet.Act.PROPERTY;
import static dev.safeexec.fork.Puppet.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.internal.InternalFutures;
import dev.safeexec.command.Command;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

/** One small application, started in each way that people start one. */
@LeakChecked
@Tag("one-engine")
class LaunchModesTest {
  private static final String APP =
      """
      package app;

      import dev.safeexec.fork.*;

      public class Main implements ForkMain<Main.Note, String> {
        record Note(String text) {}

        public void run(Channel<Note, String> parent) {
          boolean opened = String.class.getModule().isOpen("java.lang", getClass().getModule());
          parent.send(parent.receive().text() + " " + getClass().getModule().getName() + " " + opened);
        }

        public static void main(String[] args) {
          var builder = Fork.of(Main.class).command(jvm -> jvm.directory(java.nio.file.Path.of("/")));
          try (var fork = builder.start()) {
            fork.send(new Note("hello"));
            System.out.println(fork.receive());
          }
        }
      }
      """;

  private static final List<Path> LIBRARY =
      Stream.of(Fork.class, ImmutableList.class, InternalFutures.class, Nullable.class)
          .map(Jvm::locationOf)
          .toList();

  @TempDir static Path home;
  private static Path classes;

  @BeforeAll
  static void compileTheApplication() throws IOException {
    classes = compile("my app", APP, "opens app to dev.safeexec;");
  }

  private static Path compile(String name, String main, String opens) throws IOException {
    Path sources = Files.createDirectories(home.resolve(name + " src"));
    Path module = sources.resolve("module-info.java");
    Files.writeString(module, "module app { requires dev.safeexec; " + opens + " }");
    Path source = Files.writeString(sources.resolve("Main.java"), main);
    Path out = home.resolve(name);
    tool("javac", "-proc:none", "-p", Jvm.join(LIBRARY), "-d", out, module, source);
    return out;
  }

  private static void tool(String name, Object... args) {
    String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  private static String withLibrary(Path first) {
    return Jvm.join(Stream.concat(Stream.of(first), LIBRARY.stream()).toList());
  }

  /** Runs in {@code home}, which the fork does not, so that relative paths are put to the test. */
  private static String java(String... args) {
    return Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
        .args(Quick.OPTIONS)
        .args(args)
        .directory(home)
        .run()
        .stdout()
        .trimmed();
  }

  @Test
  void relativeClassPath() {
    assertThat(java("-cp", withLibrary(Path.of("my app")), "app.Main"))
        .isEqualTo("hello null false");
  }

  @Test
  void modulePathWithItsOptions() {
    String path = withLibrary(Path.of("my app"));
    assertThat(java("-p", path, "--add-opens", "java.base/java.lang=app", "-m", "app/app.Main"))
        .isEqualTo("hello app true");
  }

  @Test
  void moduleThatIsClosedPrintsTheMissingLine() throws IOException {
    String path = withLibrary(compile("closed", APP, ""));
    assertThatThrownBy(() -> java("-p", path, "-m", "app/app.Main"))
        .hasMessageContaining("opens app to dev.safeexec;");
  }

  /** As Surefire runs a modular project's tests. Every other test here runs in its plain mode. */
  @Test
  void patchedModuleFromAnArgumentFile() throws IOException {
    compile("patch", APP.replace("text() + ", "text() + \" patched\" + "), "");
    Files.delete(home.resolve("patch/module-info.class"));
    Files.writeString(
        home.resolve("surefireargs"),
        "--module-path\n\"%s\"\n--class-path\nnone.jar\n--patch-module\napp=patch\n--add-modules\nALL-MODULE-PATH\napp.Main"
            .formatted(withLibrary(classes)));
    assertThat(java("@surefireargs")).isEqualTo("hello patched app false");
  }

  /** Does what {@code exec:java} does: neither the library nor the program is on the class path. */
  static final class Isolator {
    public static void main(String[] entries) throws Exception {
      var urls = new ArrayList<URL>();
      for (String entry : entries[0].split(":", -1)) {
        urls.add(Path.of(entry).toUri().toURL());
      }
      var loader = new URLClassLoader(urls.toArray(URL[]::new));
      loader.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object) entries);
    }
  }

  @Test
  void isolatedClassLoader() {
    String launcher = Jvm.locationOf(Isolator.class).toString();
    assertThat(java("-cp", launcher, Isolator.class.getName(), withLibrary(classes)))
        .isEqualTo("hello null false");
  }

  @Test
  void executableJarWithItsManifest() throws IOException {
    var manifest = new StringBuilder("Main-Class: app.Main\nAdd-Opens: java.base/java.lang\n");
    manifest.append("Class-Path:");
    LIBRARY.forEach(jar -> manifest.append(" ").append(jar.toUri()).append("\n "));
    jar("plain app.jar", "-m", Files.writeString(home.resolve("manifest"), manifest + "\n"));
    assertThat(java("-jar", "plain app.jar")).isEqualTo("hello null true");
  }

  private static Path jar(String name, String option, Object value) {
    tool("jar", "-c", "-f", home.resolve(name), option, value, "-C", classes, "app");
    return home.resolve(name);
  }

  @Test
  void springBootJar() throws IOException {
    assertRunsRepackaged(jar("boot " + "boot.jar", "-e", "app.Main"));
  }

  @Test
  void springBootWar() throws IOException {
    Path inside = Files.createDirectories(home.resolve("war/WEB-INF/classes/app"));
    for (String name : List.of("Main.class", "Main$Note.class")) {
      Files.copy(classes.resolve("app").resolve(name), inside.resolve(name));
    }
    Path war = home.resolve("boot app.war");
    tool("jar", "-c", "-f", war, "-e", "app.Main", "-C", home.resolve("war"), ".");
    assertRunsRepackaged(war);
  }

  /** Stands for a jpackage image, which has a runtime and no launcher. */
  static final class Packaged {
    public static void main(String[] args) {
      var builder = Puppet.builder();
      builder.start().close();
      System.setProperty("java.home", args[0]);
      try {
        builder.start().close();
      } catch (ForkException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void imageWithoutJavaSaysSo() throws Exception {
    assertThat(Jvm.of(Packaged.class).run(home.toString()).get(0))
        .contains("has no java program", "--strip-native-commands", "javaHome");
  }

  private static void assertRunsRepackaged(Path jar) throws IOException {
    var repackager = new Repackager(jar.toFile());

    repackager.repackage(callback -> {
      for (Path library : LIBRARY) {
        callback.library(new Library(library.toFile(), LibraryScope.COMPILE));
      }
    });
    assertThat(java("-jar", jar.getFileName().toString())).isEqualTo("hello null false");
  }

  @Test
  @SuppressWarnings("unchecked")
  void differentMessageTypesFailTheHandshake() throws Exception {
    String changed =
        APP.replace("String text", "String text, int page").replace("\"hello\"", "\"hello\", 1");
    Path newer = compile("newer", changed, "");
    URL[] older = {classes.toUri().toURL()};
    try (var loader = new URLClassLoader(older, getClass().getClassLoader())) {
      var main = (Class<? extends ForkMain<Object, String>>) loader.loadClass("app.Main");
      assertThatThrownBy(Fork.of(main).classPath(newer)::start)
          .isInstanceOf(ForkExitException.class)
          .hasMessageContainingAll("message types of app.Main differ", "page");
    }
  }

  @Test
  void anotherJdk() throws IOException {
    Path other = home.toRealPath().resolve("other runtime");
    Command.of(
            Path.of(System.getProperty("java.home"), "bin", "jlink"),
            "--add-modules",
            "java.base",
            "--output")
        .arg(other)
        .run();
    try (var fork = Puppet.builder().javaHome(other).start()) {
      assertThat(ask(fork, PROPERTY.of("java.home"))).isEqualTo(other.toString());
    }
  }

  static final class Debugged {
    public static void main(String[] args) {
      try (var fork = Puppet.builder().start()) {
        System.out.println(ask(fork, OPTIONS.now()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flag", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
  void debuggerAgentAndHeapAreNotInherited(String how) throws Exception {
    String agent = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";
    Jvm parent = Jvm.of(Debugged.class);
    if (how.equals("flag")) {
      parent.options(agent, "-Xmx77m");
    } else {
      parent.with(builder -> builder.environment().put(how, agent + " -Xmx77m"));
    }
    List<String> lines = parent.run();
    assertThat(lines).hasSize(2);
    assertThat(lines.get(0)).startsWith("Listening for transport");
    assertThat(lines.get(1)).contains("UseSerialGC").doesNotContain("jdwp", "Xmx");
  }
}
