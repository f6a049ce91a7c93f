package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.link.LaunchDirectory;
import dev.safeexec.internal.os.SandboxSpec;
import dev.safeexec.sandbox.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What a JVM needs in order to start in a sandbox. */
final class SandboxGrants {
  private static final List<String> PATH_OPTIONS =
      List.of("--module-path=", "--upgrade-module-path=", "--patch-module=", "-Xbootclasspath/a:");
  private static final List<String> AGENT_OPTIONS = List.of("-javaagent:", "-agentpath:");

  private SandboxGrants() {}

  /** The options that name the private directory, which only a real argument can do. */
  static List<String> homeArguments() {
    return List.of("-Djava.io.tmpdir=" + SandboxSpec.HOME, "-Duser.home=" + SandboxSpec.HOME);
  }

  /** The options that stand in for what the JVM can neither read nor write. */
  static List<String> options(boolean carriesMemory) {
    List<String> options = new ArrayList<>();
    options.add("-XX:-UsePerfData");
    options.add("-XX:ActiveProcessorCount=" + Runtime.getRuntime().availableProcessors());
    if (carriesMemory) {
      options.add("--enable-native-access=ALL-UNNAMED");
    }
    return options;
  }

  /** Adds the JDK, the code that the options name, and the files of the launch. */
  static Sandbox widen(
      Sandbox sandbox,
      Path javaHome,
      CodeLocation code,
      JvmSettings settings,
      LaunchDirectory launch)
      throws IOException {
    List<String> entries = new ArrayList<>(code.classPath());
    entries.addAll(code.loaderPath());
    for (List<String> options : List.of(code.options(), settings.options())) {
      for (String option : options) {
        addNamedBy(option, entries);
      }
    }
    Set<Path> readable = new LinkedHashSet<>(List.of(launch.options(), launch.handshake()));
    addJdk(javaHome, readable);
    Set<Path> foreign = foreignEntries(settings);
    for (Path entry : JarFiles.expand(entries)) {
      for (Path path : JarFiles.withReferences(entry)) {
        // The manifest of a jar that this JVM does not run itself could name any file, and get it.
        boolean believed = path.equals(entry) || !foreign.contains(entry);
        if (Files.exists(path) && (believed || isJar(path))) {
          readable.add(path);
        }
      }
    }
    for (String entry : entries) {
      // The launcher lists the directory of a wildcard, and no grant allows only that.
      if (entry.endsWith("/*") && new File(entry).getParentFile().isDirectory()) {
        readable.add(new File(entry).getParentFile().toPath());
      }
    }
    return sandbox.read(readable.toArray(new Path[0])).write(launch.memory());
  }

  private static Set<Path> foreignEntries(JvmSettings settings) {
    List<Path> named = new ArrayList<>(settings.addedClassPath());
    named.addAll(Objects.requireNonNullElse(settings.classPath(), List.of()));
    List<String> entries = new ArrayList<>(named.stream().map(Path::toString).toList());
    settings.options().forEach(option -> addNamedBy(option, entries));
    return new HashSet<>(JarFiles.expand(entries));
  }

  private static boolean isJar(Path path) throws IOException {
    return Files.isRegularFile(path) && path.toRealPath().toString().endsWith(".jar");
  }

  private static void addNamedBy(String option, List<String> entries) {
    for (String name : PATH_OPTIONS) {
      if (option.startsWith(name)) {
        String paths = option.substring(name.length());
        boolean namesModule = name.equals("--patch-module=");
        entries.addAll(
            ModuleOptions.absolute(paths.substring(namesModule ? paths.indexOf('=') + 1 : 0)));
      }
    }
    for (String name : AGENT_OPTIONS) {
      if (option.startsWith(name) && option.length() > name.length()) {
        entries.add(option.substring(name.length()).split("=", 2)[0]);
      }
    }
  }

  /** Distributions and package managers link a JDK's files to places outside its home. */
  private static void addJdk(Path home, Set<Path> readable) throws IOException {
    if (!Files.isDirectory(home)) {
      return; // The start says that there is no java.
    }
    Path real = home.toRealPath();
    readable.add(real);
    for (String part : List.of("conf", "lib")) {
      if (Files.isDirectory(real.resolve(part))) {
        Files.walkFileTree(
            real.resolve(part),
            new SimpleFileVisitor<>() {
              @Override
              public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isSymbolicLink() && Files.exists(file)) {
                  readable.add(file);
                }
                return FileVisitResult.CONTINUE;
              }

              @Override
              public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                return FileVisitResult.CONTINUE;
              }
            });
      }
    }
  }
}
