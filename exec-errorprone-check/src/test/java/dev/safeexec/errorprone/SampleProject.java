package dev.safeexec.errorprone;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A directory of sources that a test edits and compiles, some or all at a time. */
record SampleProject(Path root) {
  /** Writes a class that is named after its file. Its members start on line 2. */
  Path write(String file, String members) throws IOException {
    Path source = root.resolve(file);
    String name = source.getFileName().toString().replace(".java", "");
    Files.createDirectories(source.getParent());
    return Files.writeString(source, "class " + name + " {\n" + members + "}\n");
  }

  /** Compiles files with all three checks, and {@code ExecLint} settings with spaces between. */
  Compilation compile(String settings, String... files) throws IOException {
    return Compilation.of(
        Files.createDirectories(root.resolve("classes")),
        Compilation.ALL + (" " + settings).replace(" ", " -XepOpt:ExecLint:"),
        Arrays.stream(files).map(root::resolve).toArray(Path[]::new));
  }
}
