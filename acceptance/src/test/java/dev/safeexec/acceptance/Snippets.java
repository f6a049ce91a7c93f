package dev.safeexec.acceptance;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import dev.safeexec.acceptance.Page.Block;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles the {@code java} blocks of pages. A block is whole type declarations, which the rest of
 * its page can use, or statements of a method that throws {@code Exception}.
 */
final class Snippets {
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;");
  private static final Pattern MODULE = Pattern.compile("(?m)^(open )?module [\\w.]+ \\{");
  private static final List<String> ERROR_PRONE =
      List.of(
          "-processorpath",
          System.getProperty("java.class.path"),
          "-XDcompilePolicy=simple",
          "--should-stop=ifError=FLOW",
          "-Xplugin:ErrorProne -XepDisableAllWarnings");

  private final List<Source> sources = new ArrayList<>();

  Snippets(List<Page> pages) throws IOException {
    for (Page page : pages) {
      String allCode = page.blocks("java").stream().map(Block::text).collect(joining());
      for (Block block : page.blocks("java")) {
        var source = new Source(page, block, allCode, /* statements= */ false);
        if (!parses(source)) {
          sources.add(new Source(page, block, allCode, /* statements= */ true));
        } else if (!source.isModule()) {
          sources.add(source);
        }
      }
    }
  }

  int size() {
    return sources.size();
  }

  /** Returns the errors, each as page:line: message. */
  List<String> errors(boolean errorProne) throws IOException {
    if (sources.isEmpty()) {
      return List.of();
    }
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    task(sources, errorProne ? ERROR_PRONE : List.of(), diagnostics).analyze();
    return diagnostics.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .filter(diagnostic -> !isAnnounced(diagnostic))
        .map(d -> d.getSource() + ":" + d.getLineNumber() + ": " + d.getMessage(Locale.ROOT))
        .toList();
  }

  /** A line may show a check's error on purpose, if its comment names that check. */
  private static boolean isAnnounced(Diagnostic<? extends JavaFileObject> error) {
    if (!(error.getSource() instanceof Source source) || error.getLineNumber() < 1) {
      return false;
    }
    String line = source.getCharContent(true).lines().toList().get((int) error.getLineNumber() - 1);
    return line.endsWith("// error: " + error.getMessage(Locale.ROOT).split(" ", 2)[0]);
  }

  private static boolean parses(Source source) throws IOException {
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    task(List.of(source), List.of(), diagnostics).parse();
    return diagnostics.getDiagnostics().isEmpty();
  }

  private static JavacTask task(
      List<Source> sources, List<String> more, DiagnosticCollector<JavaFileObject> diagnostics) {
    var options = new ArrayList<>(List.of("--release", "17", "-proc:none"));
    options.addAll(more);
    return (JavacTask) JAVAC.getTask(null, null, diagnostics, options, null, sources);
  }

  /** A block as a compilation unit, with each line where it is on the page. */
  private static final class Source extends SimpleJavaFileObject {
    private final Page page;
    private final Block block;
    private final String allCode;
    private final boolean statements;

    Source(Page page, Block block, String allCode, boolean statements) {
      super(URI.create("page:/" + page.name() + "/Line" + block.line() + ".java"), Kind.SOURCE);
      this.page = page;
      this.block = block;
      this.allCode = allCode;
      this.statements = statements;
    }

    boolean isModule() {
      return MODULE.matcher(block.text()).find();
    }

    @Override
    public String getCharContent(boolean ignoreEncodingErrors) {
      String code = block.text().replaceFirst("^package .*;", "");
      if (isModule()) {
        return code;
      }
      return "package "
          + page.name().replaceAll("\\W", "_")
          + "; "
          + IMPORT.matcher(code).results().map(MatchResult::group).collect(joining())
          + Imports.of(code, allCode)
          + (statements ? "class Line" + block.line() + " { void example() throws Exception {" : "")
          + "\n".repeat(block.line() - 1)
          + IMPORT.matcher(code).replaceAll("")
          + (statements ? "}}" : "");
    }

    /** A block may declare public types of any name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info") || isModule();
    }

    @Override
    public String toString() {
      return page.name();
    }
  }
}
