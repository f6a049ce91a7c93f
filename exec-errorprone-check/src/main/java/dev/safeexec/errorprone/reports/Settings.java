package dev.safeexec.errorprone.reports;

import com.google.errorprone.VisitorState;
import com.sun.tools.javac.util.Options;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where findings go. Each setting is {@code -XepOpt:ExecLint:Name=value}, or the javac option
 * {@code -XDExecLint:Name=value}, which unlike the first can hold a space.
 *
 * @param root what paths in the SARIF file are relative to
 * @param sarifOnly whether findings are kept out of the compiler's output
 */
record Settings(
    @Nullable Path baseline,
    boolean updateBaseline,
    @Nullable Path sarif,
    @Nullable Path root,
    boolean sarifOnly) {
  private static final String PREFIX = "ExecLint:";

  static Settings read(VisitorState state) throws ReportException {
    Map<String, String> given = new HashMap<>();
    Options javac = Options.instance(state.context);
    for (String name : javac.keySet()) {
      if (name.startsWith(PREFIX)) {
        // javac gives an option without a value its own name as the value.
        given.put(name, javac.get(name).equals(name) ? "true" : javac.get(name));
      }
    }
    given.putAll(state.errorProneOptions().getFlags().getFlagsMap());
    given.keySet().removeIf(name -> !name.startsWith(PREFIX));

    Settings settings =
        new Settings(
            takePath(given, "Baseline"),
            takeBoolean(given, "UpdateBaseline"),
            takePath(given, "Sarif"),
            takePath(given, "Root"),
            takeBoolean(given, "SarifOnly"));
    if (!given.isEmpty()) {
      throw new ReportException(
          "There is no setting %s. The settings are Baseline, UpdateBaseline, Sarif, SarifOnly and Root."
              .formatted(given.keySet().iterator().next()));
    }
    if (settings.updateBaseline && settings.baseline == null) {
      throw new ReportException("ExecLint:UpdateBaseline needs ExecLint:Baseline=FILE.");
    }
    if (settings.sarifOnly && settings.sarif == null) {
      throw new ReportException("ExecLint:SarifOnly needs ExecLint:Sarif=FILE.");
    }
    return settings;
  }

  private static @Nullable Path takePath(Map<String, String> given, String name)
      throws ReportException {
    String value = given.remove(PREFIX + name);
    if (value == null || value.isEmpty()) {
      return null;
    }
    if (value.equals("true")) {
      throw new ReportException("%1$s%2$s needs a path: %1$s%2$s=PATH.".formatted(PREFIX, name));
    }
    try {
      return SourcePaths.real(Path.of(value));
    } catch (InvalidPathException e) {
      throw new ReportException(PREFIX + name + " is not a path: " + e.getMessage());
    }
  }

  private static boolean takeBoolean(Map<String, String> given, String name)
      throws ReportException {
    String value = given.remove(PREFIX + name);
    if (value != null && !value.matches("true|false|")) {
      throw new ReportException(PREFIX + name + " is true or false, not \"" + value + "\".");
    }
    return "true".equals(value);
  }
}
