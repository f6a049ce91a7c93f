package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import dev.safeexec.internal.command.CommandInternals;
import dev.safeexec.internal.ipc.link.LaunchDirectory;
import dev.safeexec.internal.ipc.link.LauncherText;
import dev.safeexec.internal.ipc.link.Rendezvous;
import dev.safeexec.sandbox.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The command that starts a forked JVM, and what goes into the files that it names.
 *
 * @param options for the {@link ArgumentFile}
 * @param lateProperties names and values in turn, which the fork must set itself
 * @param archive how this launch takes part in class-data sharing
 */
record JavaCommand(
    Command command, List<String> options, List<String> lateProperties, ArchiveUse archive) {

  /** Returns a command for a JDK's launcher, free of the variables that add options. */
  static Command launcher(Path javaHome) {
    return Command.of(
            javaHome.resolve("bin").resolve(File.separatorChar == '\\' ? "java.exe" : "java"))
        .withoutEnv("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH");
  }

  /** The caller must end the {@link #archive}, whatever becomes of the launch. */
  static JavaCommand of(JvmSpec spec, Rendezvous rendezvous) throws IOException {
    JvmSettings settings = spec.settings();
    Path home = javaHome(settings);
    CodeLocation code = CodeLocation.of(spec);
    Command command = adjusted(spec, home, code, rendezvous.directory());
    boolean sandboxed = !settings.sandboxes().isEmpty();
    if (sandboxed) {
      for (Sandbox sandbox : settings.sandboxes()) {
        command =
            command.sandbox(
                SandboxGrants.widen(sandbox, home, code, settings, rendezvous.directory()));
      }
      command = CommandInternals.withStdinDescriptor(command, rendezvous.openStdin());
    }
    command = LibraryPath.set(command, home);

    List<String> options = new ArrayList<>();
    // The JVM's own complaints, such as a heap it cannot reserve, otherwise go to stdout.
    options.add("-XX:+DisplayVMOutputToStderr");
    options.addAll(InheritedProperties.list(command, settings.options()));
    if (sandboxed) {
      options.addAll(SandboxGrants.options(spec.carriesMemory()));
    }
    options.addAll(selectorProvider(settings));
    options.addAll(DefaultHeap.options(command, settings.options()));
    options.addAll(code.options());
    List<String> classPath = readableByLauncher(code.classPath());
    if (!classPath.isEmpty()) {
      options.add("-cp");
      options.add(String.join(File.pathSeparator, classPath));
    }
    options.addAll(settings.options());
    List<String> late = ArgumentFile.removeUnreadableProperties(options);

    // A sandboxed JVM must have no say in what others load, and a limit may forbid the list's file.
    ArchiveUse archive =
        sandboxed
            ? ArchiveUse.none()
            : ArchiveUse.of(
                ArchiveRecipe.of(spec, home, classPath, options), command.limits().isEmpty());
    options.addAll(0, archive.options());
    return new JavaCommand(command, options, late, archive);
  }

  private static Command adjusted(
      JvmSpec spec, Path home, CodeLocation code, LaunchDirectory directory) throws IOException {
    JvmSettings settings = spec.settings();
    boolean sandboxed = !settings.sandboxes().isEmpty();
    Class<?> type = spec.programs().get(0).type();
    Command command =
        launcher(home)
            .args(sandboxed ? SandboxGrants.homeArguments() : List.of())
            .args("@" + directory.options())
            .args(code.main())
            .arg(directory.path())
            .args(LauncherText.canHold(type.getName()) ? List.of(type.getName()) : List.of())
            .label(type.getSimpleName().isEmpty() ? type.getName() : type.getSimpleName())
            .stdout(Sink.stream(System.out))
            .stderr(Sink.stream(System.err));
    if (settings.resourceLimits() != null) {
      command = command.limits(settings.resourceLimits());
    }
    for (UnaryOperator<Command> adjustment : settings.adjustments()) {
      command = adjustment.apply(command);
    }
    if (!command.sandboxes().isEmpty()) {
      throw new IOException(
          "its command was given a sandbox, in which it would find neither its classes nor its"
              + " parent. Call sandbox(...) on the builder instead");
    }
    if (sandboxed
        && (command.stdin().isPresent() || command.hasTerminal() || command.isInteractive())) {
      throw new IOException(
          "the stdin of a sandboxed JVM carries its messages, so its command cannot have another"
              + " or a terminal. Send the input as messages");
    }
    return CommandInternals.asWorker(command);
  }

  /** Left to find its provider, the fork would open every jar only to arrive at this JVM's. */
  private static List<String> selectorProvider(JvmSettings settings) {
    Class<?> provider = SelectorProvider.provider().getClass();
    boolean same =
        settings.javaHome() == null
            && settings.classPath() == null
            && settings.addedClassPath().isEmpty();
    return same && provider.getClassLoader() == null
        ? List.of("-D" + SelectorProvider.class.getName() + "=" + provider.getName())
        : List.of();
  }

  private static Path javaHome(JvmSettings settings) throws IOException {
    if (settings.javaHome() != null) {
      return settings.javaHome();
    }
    Path home = Path.of(System.getProperty("java.home"));
    if (!Files.exists(home.resolve("bin/java")) && !Files.exists(home.resolve("bin/java.exe"))) {
      throw new IOException(
          "this application's runtime image, "
              + home
              + ", has no java program. jpackage leaves it out unless it is given --jlink-options"
              + " without --strip-native-commands. Rebuild the image so, or name a JDK with javaHome");
    }
    return home;
  }

  /**
   * On Windows a path may be outside the launcher's code page, and a manifest can still name it.
   */
  private static List<String> readableByLauncher(List<String> classPath) throws IOException {
    String joined = String.join(File.pathSeparator, classPath);
    Path cache =
        File.separatorChar == '\\' && !LauncherText.canHold(joined)
            ? PrivateCache.directory()
            : null;
    if (cache == null) {
      return classPath;
    }
    Path jar = cache.resolve(PrivateCache.nameFor(JarFiles.expand(classPath).toString()) + ".jar");
    if (!Files.exists(jar)) {
      Path draft = Files.createTempFile(cache, null, null);
      PrivateCache.publish(Files.write(draft, JarFiles.referringTo(classPath)), jar);
    }
    return List.of(jar.toString());
  }
}
