package dev.safeexec.internal.ipc.jvm;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.jar.Attributes;

/** The options of this JVM that its classes need in order to load. */
final class ModuleOptions {
  /** They say which modules exist, so a class path chosen by the caller replaces them. */
  private static final Set<String> LOCATING =
      Set.of("--module-path", "--upgrade-module-path", "--patch-module", "--add-modules");

  private static final Set<String> OPENING =
      Set.of("--add-opens", "--add-exports", "--add-reads", "--enable-native-access");

  /** Another JDK may not know them. */
  private static final Set<String> VERSIONED =
      Set.of(
          "--enable-preview",
          "--illegal-native-access",
          "--sun-misc-unsafe-memory-access",
          "--limit-modules");

  /** The JVM reports every option in the form {@code --name=value}, however it was given. */
  private static final List<String> GIVEN = given();

  private ModuleOptions() {}

  static List<String> list(boolean samePaths, boolean sameJdk) {
    List<String> options = new ArrayList<>();
    for (String option : GIVEN) {
      int equals = option.indexOf('=');
      String name = equals < 0 ? option : option.substring(0, equals);
      if (samePaths && LOCATING.contains(name)) {
        options.add(name.equals("--add-modules") ? option : withAbsolutePaths(option, name));
      } else if (OPENING.contains(name) || (sameJdk && VERSIONED.contains(name))) {
        options.add(option);
      }
    }
    return options;
  }

  private static String withAbsolutePaths(String option, String name) {
    int start = name.length() + 1;
    if (name.equals("--patch-module")) {
      start = option.indexOf('=', start) + 1;
    }
    return option.substring(0, start)
        + String.join(File.pathSeparator, absolute(option.substring(start)));
  }

  /** Splits a list of paths. An empty entry is the working directory, as it is to the JVM. */
  static List<String> absolute(String paths) {
    List<String> entries = new ArrayList<>();
    for (String entry : paths.split(File.pathSeparator, -1)) {
      entries.add(new File(entry).getAbsolutePath());
    }
    return entries;
  }

  private static List<String> given() {
    List<String> options = new ArrayList<>();
    String modulePath = System.getProperty("jdk.module.path");
    if (ModuleLayer.boot().findModule("java.management").isPresent()) {
      options.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    } else if (modulePath != null) {
      options.add("--module-path=" + modulePath);
    }
    String mainModule = System.getProperty("jdk.module.main");
    if (mainModule != null) {
      options.add("--add-modules=" + mainModule);
    }
    addFromManifest(options);
    return options;
  }

  /** A manifest's options count only under {@code -jar}, and a fork is not started that way. */
  private static void addFromManifest(List<String> options) {
    String jar = System.getProperty("java.class.path", "");
    if (!new File(jar).isFile() || !System.getProperty("sun.java.command", "").startsWith(jar)) {
      return;
    }
    Attributes attributes;
    try {
      attributes = JarFiles.manifest(new File(jar));
    } catch (IOException unreadable) {
      return; // The fork cannot read it either, and will say so.
    }
    for (String name : List.of("Add-Opens", "Add-Exports")) {
      String packages = attributes.getValue(name);
      for (String each : packages == null ? new String[0] : packages.split(" ", -1)) {
        if (!each.isBlank()) {
          options.add("--" + name.toLowerCase(Locale.ROOT) + "=" + each + "=ALL-UNNAMED");
        }
      }
    }
    if (attributes.getValue("Enable-Native-Access") != null) {
      options.add("--enable-native-access=ALL-UNNAMED");
    }
  }
}
