package dev.safeexec.internal.ipc.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All that one class-data archive depends on. The archive's name is a hash of it, with the version
 * of each file, so a changed jar or JDK finds no archive rather than a stale one.
 *
 * @param jars the start of the class path, as far as it holds only jars
 * @param options those that must be the same when the archive is made and used
 * @param purpose the classes that the JVM runs, which decide what it loads
 */
record ArchiveRecipe(Path javaHome, List<String> jars, List<String> options, String purpose) {
  private static final Pattern MUST_MATCH =
      Pattern.compile(
          "-Xmx.*|-XX:(MaxRAM\\w*|MaxHeapSize|ObjectAlignmentInBytes)=.*"
              + "|-XX:[+-](Use\\w+GC|UseComp\\w+|CompactStrings|ZGenerational|Unlock\\w+)"
              + "|--(add-\\w+|enable-[\\w-]+|illegal-native-access)(=.*)?");

  /** These choose their own sharing, change where classes come from, or hide other options. */
  private static final Pattern RULES_OUT =
      Pattern.compile(
          "-(Xshare|agent|javaagent|Xbootclasspath|Xverify|noverify|Djava\\.system\\.class\\.loader"
              + "|Djava\\.class\\.path|Djdk\\.util\\.jar|-class-path|-module-path|-upgrade-module-path"
              + "|-patch-module|-limit-modules"
              + "|XX:.*(Shared|Archive|AOT|ClassList|Verification|Flags=|OptionsFile)).*",
          Pattern.DOTALL);

  /** Returns null if such a JVM can have no archive. */
  static @Nullable ArchiveRecipe of(
      JvmSpec spec, Path javaHome, List<String> classPath, List<String> allOptions) {
    List<String> options = new ArrayList<>();
    for (String option : allOptions) {
      if (RULES_OUT.matcher(option).matches()) {
        return null;
      }
      if (MUST_MATCH.matcher(option).matches()) {
        options.add(option);
      }
    }
    List<String> jars = new ArrayList<>();
    for (String entry : classPath) {
      if (!leadsOnlyToJars(entry)) {
        break;
      }
      jars.add(entry);
    }
    String purpose = spec.entry().getName() + " " + spec.programs().get(0).type().getName();
    return jars.isEmpty() ? null : new ArchiveRecipe(javaHome, jars, options, purpose);
  }

  /** A manifest may name jars that do not exist, and the archive's name says which. */
  private static boolean leadsOnlyToJars(String entry) {
    try {
      boolean jars = Files.isRegularFile(Path.of(entry));
      for (Path path : JarFiles.withReferences(Path.of(entry))) {
        jars &= !Files.isDirectory(path);
      }
      return jars;
    } catch (InvalidPathException wildcard) {
      return false;
    }
  }

  /** Returns the name of the archive for the files as they are now. */
  String fileName() throws IOException {
    StringBuilder text = new StringBuilder(purpose).append(options).append(javaHome);
    text.append(JarFiles.version(javaHome.resolve("lib").resolve("modules")));
    for (String jar : jars) {
      for (Path file : JarFiles.withReferences(Path.of(jar))) {
        text.append('\n').append(file).append(Files.exists(file) ? JarFiles.version(file) : "");
      }
    }
    return PrivateCache.nameFor(text.toString()) + ".jsa";
  }
}
