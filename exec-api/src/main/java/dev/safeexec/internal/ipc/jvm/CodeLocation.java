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
 * @param options the module options, and those of Spring Boot's launcher
 * @param loaderPath the entries that Spring Boot's launcher adds to the class path
 * @param main the arguments that name the main class
 */
record CodeLocation(
    List<String> options, List<String> classPath, List<String> loaderPath, List<String> main) {
  private static final String MAIN = ForkedMain.class.getName();

  /** Where a WAR has its classes. The launcher that takes another main class knows only a jar's. */
  private static final List<String> WAR_ENTRIES =
      List.of("WEB-INF/classes", "WEB-INF/lib", "WEB-INF/lib-provided");

  private static final String SPRING = "org.springframework.boot.loader.";

  static CodeLocation of(JvmSpec spec) throws IOException {
    JvmSettings settings = spec.settings();
    List<Path> chosen = settings.classPath();
    boolean sameJdk = settings.javaHome() == null;
    List<String> options = new ArrayList<>(ModuleOptions.list(chosen == null, sameJdk));
    List<String> main = List.of(MAIN);
    Set<String> classPath = new LinkedHashSet<>();
    Set<String> added = absolute(settings.addedClassPath());
    List<String> loaderPath = new ArrayList<>();
    String springLauncher = springLauncher();

    if (chosen != null) {
      if (!settings.sandboxes().isEmpty()) {
        // First, so that an untrusted jar cannot replace the code that connects.
        addSourceOf(ForkedMain.class, classPath);
      }
      classPath.addAll(absolute(chosen));
      addSourceOf(ForkedMain.class, classPath);
    } else if (springLauncher != null) {
      // The classes are in nested jars, which only Spring Boot's own launcher can read.
      addSystemClassPath(classPath);
      String inherited = System.getProperty("loader.path", "");
      loaderPath.addAll(inherited.isEmpty() ? List.of() : List.of(inherited.split(",", -1)));
      loaderPath.addAll(added);
      List<String> searched = new ArrayList<>(inWar() ? WAR_ENTRIES : List.of());
      searched.addAll(loaderPath);
      if (!searched.isEmpty()) {
        options.add("-Dloader.path=" + String.join(",", searched));
      }
      options.add("-Dloader.main=" + MAIN);
      main = List.of(springLauncher);
      added = Set.of();
    } else {
      addLoadersOf(ForkedMain.class, classPath);
      for (UserClass program : spec.programs()) {
        addLoadersOf(program.type(), classPath);
      }
      if (inBootLayer(ForkedMain.class)) {
        String library = ForkedMain.class.getModule().getName();
        options.add("--add-modules=" + library);
        if (classPath.isEmpty() && added.isEmpty()) {
          // Without -m, an empty class path would mean the working directory.
          main = List.of("-m", library + "/" + MAIN);
        }
      }
    }
    classPath.addAll(added);
    return new CodeLocation(
        options,
        chosen == null ? startingWithAJar(classPath) : List.copyOf(classPath),
        loaderPath,
        main);
  }

  /**
   * A class-data archive covers only the jars ahead of the first directory. If there is none, this
   * library's own goes first, which changes no other class.
   */
  private static List<String> startingWithAJar(Set<String> classPath) {
    List<String> entries = new ArrayList<>(classPath);
    Set<String> library = new LinkedHashSet<>();
    addSourceOf(ForkedMain.class, library);
    for (String jar : library) {
      if (entries.indexOf(jar) > 0
          && !new File(entries.get(0)).isFile()
          && LibraryJar.HOLDS_NOTHING_ELSE) {
        entries.remove(jar);
        entries.add(0, jar);
      }
    }
    return entries;
  }

  /** Examined at most once. */
  private static final class LibraryJar {
    static final boolean HOLDS_NOTHING_ELSE = examine();

    private static boolean examine() {
      Set<String> library = new LinkedHashSet<>();
      addSourceOf(ForkedMain.class, library);
      return JarFiles.holdsOnly(
          library.iterator().next(), MAIN.substring(0, MAIN.indexOf(".internal.")));
    }
  }

  private static boolean inWar() {
    return String.valueOf(ForkedMain.class.getResource("ForkedMain.class")).contains("WEB-INF/");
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
      classPath.addAll(ModuleOptions.absolute(entries));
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
