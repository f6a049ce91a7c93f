package dev.safeexec.internal.ipc.jvm;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a forked JVM finds its classes. Paths are made absolute, since the fork may start in
 * another directory, but symbolic links are kept, so that switching one deploys new code.
 *
 * @param options the class path and the module options
 * @param main the arguments that name the main class
 */
record CodeLocation(List<String> options, List<String> main) {
  private static final String BOOT = ForkedMain.class.getName();
  private static final String SPRING = "org.springframework.boot.loader.";

  static CodeLocation of(JvmSpec plan) throws IOException {
    JvmSettings settings = plan.settings();
    List<Path> chosen = settings.classPath();
    boolean sameJdk = settings.javaHome() == null;
    List<String> options = new ArrayList<>(InheritedOptions.list(chosen == null, sameJdk));
    List<String> main = List.of(BOOT);
    Set<String> classPath = new LinkedHashSet<>();
    Set<String> added = absolute(settings.addedClassPath());
    String springLauncher = springLauncher();

    if (chosen != null) {
      classPath.addAll(absolute(chosen));
      addSourceOf(ForkedMain.class, classPath);
    } else if (springLauncher != null) {
      // The classes are in nested jars, which only Spring Boot's own launcher can read.
      addSystemClassPath(classPath);
      List<String> loaderPath = new ArrayList<>(added);
      String inherited = System.getProperty("loader.path");
      if (inherited != null) {
        loaderPath.add(0, inherited);
      }
      if (!loaderPath.isEmpty()) {
        options.add("-Dloader.path=" + String.join(",", loaderPath));
      }
      options.add("-Dloader.main=" + BOOT);
      main = List.of(springLauncher);
      added = Set.of();
    } else {
      addLoadersOf(ForkedMain.class, classPath);
      for (UserClass program : plan.programs()) {
        addLoadersOf(program.type(), classPath);
      }
      if (inBootLayer(ForkedMain.class)) {
        String library = ForkedMain.class.getModule().getName();
        options.add("--add-modules=" + library);
        if (classPath.isEmpty() && added.isEmpty()) {
          // Without -m, an empty class path would mean the working directory.
          main = List.of("-m", library + "/" + BOOT);
        }
      }
    }
    classPath.addAll(added);
    if (!classPath.isEmpty()) {
      options.add("-cp");
      options.add(String.join(File.pathSeparator, classPath));
    }
    return new CodeLocation(options, main);
  }

  /** The launcher that takes another main class, if Spring Boot loaded this library. */
  private static @Nullable String springLauncher() {
    ClassLoader loader = ForkedMain.class.getClassLoader();
    return loader != null && loader.getClass().getName().startsWith(SPRING)
        ? loader.getClass().getPackageName() + ".PropertiesLauncher"
        : null;
  }

  /** Under {@code exec:java} and the like, the real class path is in the class's own loaders. */
  private static void addLoadersOf(Class<?> type, Set<String> classPath) {
    List<ClassLoader> eldestFirst = new ArrayList<>();
    for (ClassLoader loader = type.getClassLoader(); loader != null; loader = loader.getParent()) {
      eldestFirst.add(0, loader);
    }
    boolean listed = false;
    for (ClassLoader loader : eldestFirst) {
      listed = true;
      if (loader.equals(ClassLoader.getSystemClassLoader())) {
        addSystemClassPath(classPath);
      } else if (loader instanceof URLClassLoader urls) {
        for (URL url : urls.getURLs()) {
          addFile(url, classPath);
        }
      } else {
        listed = false;
      }
    }
    if (!listed) {
      addSourceOf(type, classPath);
    }
  }

  private static void addSystemClassPath(Set<String> classPath) {
    String entries = System.getProperty("java.class.path", "");
    if (!entries.isEmpty() || System.getProperty("jdk.module.main") == null) {
      classPath.addAll(InheritedOptions.absolute(entries));
    }
  }

  private static void addSourceOf(Class<?> type, Set<String> classPath) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    if (source != null && source.getLocation() != null) {
      addFile(source.getLocation(), classPath);
    }
  }

  private static void addFile(URL url, Set<String> classPath) {
    if (url.getProtocol().equals("file")) {
      File file;
      try {
        file = new File(url.toURI());
      } catch (URISyntaxException | IllegalArgumentException unescaped) {
        file = new File(url.getPath());
      }
      classPath.add(file.getAbsolutePath());
    }
  }

  private static boolean inBootLayer(Class<?> type) {
    return ModuleLayer.boot().equals(type.getModule().getLayer());
  }

  private static Set<String> absolute(List<Path> entries) throws IOException {
    Set<String> paths = new LinkedHashSet<>();
    for (Path entry : entries) {
      String path = entry.toAbsolutePath().toString();
      if (path.contains(File.pathSeparator)) {
        throw new IOException(
            "the class path entry " + path + " holds '" + File.pathSeparator + "', the separator");
      }
      paths.add(path);
    }
    return paths;
  }
}
