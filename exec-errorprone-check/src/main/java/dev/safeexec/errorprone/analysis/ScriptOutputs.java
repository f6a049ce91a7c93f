package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Iterables;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Type;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.index.CommandText;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.summaries.SinkPath;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Shapes;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks the scripts that are no argument: those on standard input, in a file, or in an environment
 * variable.
 */
final class ScriptOutputs {
  private static final Set<String> WRITES =
      Tables.words("write print println printf format append writeBytes writeChars writeUTF");
  private static final Set<String> STDIN = Tables.words("getOutputStream outputWriter stdin");
  private static final Set<String> OPENS =
      Tables.words(
          "FileWriter FileOutputStream PrintWriter PrintStream newBufferedWriter newOutputStream newWriter openOutputStream");
  private static final Pattern WRITES_FILE =
      Pattern.compile("(write|fileWrite|fileAppend|append|save).*");
  private static final Pattern SETS_VARIABLE =
      Pattern.compile("put.*|of|entry|singletonMap|(?!get).*[eE]nv.*");
  private static final String REMEDY =
      "Keep the script constant and pass the value as an argument.";

  /**
   * What tells one file from another: its name as far as it is known, and where the rest comes
   * from.
   */
  private record FileId(String name, @Nullable Tree origin) {
    static FileId of(Text path, String shape) {
      String name =
          Shapes.anonymous(
              shape.substring(Math.max(shape.lastIndexOf('/'), shape.lastIndexOf('\\')) + 1));
      return new FileId(
          name,
          name.indexOf(Text.HOLE) < 0 || path.isConstant()
              ? null
              : path.origins().all().get(0).tree());
    }
  }

  /**
   * Text that goes into a file. It is {@code copied} if it is bytes from elsewhere, and no string.
   */
  private record Write(Tree site, Text text, boolean copied) {}

  private final Interpreter in;
  private final Map<FileId, List<Write>> files = new LinkedHashMap<>();
  private final Map<FileId, FlowStep> runs = new HashMap<>();

  ScriptOutputs(Interpreter in) {
    this.in = in;
  }

  /**
   * Follows a shell's standard input or a file through streams and writers; null if the call is on
   * neither.
   */
  @Nullable Value invoke(Call call) {
    if (call.receiver() instanceof Value.ScriptOutput output) {
      if (WRITES.contains(call.name())) {
        call.arguments().stream()
            .filter(argument -> isContent(ASTHelpers.getType(argument.tree())))
            .forEach(argument -> write(call, argument, output));
      }
      return WRITES.contains(call.name()) || STDIN.contains(call.name()) ? output : null;
    }
    if (call.receiver() instanceof Text stream
        && WRITES.contains(call.name())
        && in.kinds.is(call.method().owner.type, "java.io.Flushable")) {
      // A stream from elsewhere is told by its content alone.
      Value output =
          new Value.ScriptOutput("", new Text(Set.of("stream " + Text.HOLE), stream.origins()));
      return invoke(
          new Call(
              call.tree(), call.method(), output, call.arguments(), call.spread(), call.type()));
    }
    for (int i = 0; i < call.size(); i++) {
      if (call.value(i) instanceof Value.ScriptOutput output
          && !in.unit.methods.containsKey(call.method())) {
        if (call.method().isConstructor() && in.kinds.is(call.type(), "java.io.Flushable")) {
          return output;
        }
        if (call.name().equals("transferTo") || (call.name().equals("write") && i == 1)) {
          write(
              call,
              i == 0 ? new Call.Argument(call.receiver(), call.tree()) : call.arguments().get(0),
              output);
        }
      }
    }
    return call.size() == 0 ? null : open(call);
  }

  /** Opens a file, or notes a call that writes a whole one. */
  private @Nullable Value open(Call call) {
    if (OPENS.contains(
        call.method().isConstructor() ? call.method().owner.name.toString() : call.name())) {
      return isPath(call.parameterType(0)) || in.kinds.isString(call.parameterType(0))
          ? new Value.ScriptOutput("", in.text(call, 0))
          : null;
    }
    if (!call.method().isStatic()
        || call.size() < 2
        || in.unit.methods.containsKey(call.method())
        || !WRITES_FILE.matcher(call.name()).matches()) {
      return null;
    }
    int path = Iterables.indexOf(call.method().type.getParameterTypes(), this::isPath);
    if (path < 0
        && call.name().matches("(?i).*file.*")
        && in.kinds.isString(call.parameterType(0))) {
      path = 0;
    }
    // Plexus's fileWrite takes an encoding before the content.
    int content = call.name().startsWith("file") ? call.size() - 1 : 1 - path;
    if ((path == 0 || path == 1) && isContent(call.parameterType(content))) {
      write(call, call.arguments().get(content), new Value.ScriptOutput("", in.text(call, path)));
    }
    return null;
  }

  private boolean isPath(Type type) {
    return in.kinds.is(type, "java.io.File") || in.kinds.is(type, "java.nio.file.Path");
  }

  private boolean isContent(@Nullable Type type) {
    return !in.kinds.is(type, "java.util.Locale") && !in.kinds.is(type, "java.nio.charset.Charset");
  }

  /** Checks what is written to a process, which may be a shell that reads its script. */
  void write(Call call, Call.Argument content, Value target) {
    if (!(target instanceof Value.ScriptOutput output)) {
      return;
    }
    Text text = Substitution.line(in.heap.snapshot(content.value())).waive(in.waived);
    Text path = output.file();
    if (path == null) {
      report(
          call.tree(),
          text,
          output.program(),
          "It reads the script from its standard input. " + REMEDY,
          List.of());
      return;
    }
    Type type = ASTHelpers.getType(content.tree());
    boolean copied =
        text.isUnknown()
            && !in.kinds.is(type, "java.lang.CharSequence")
            && !Syntax.nameOf(content.tree()).equals("getBytes");
    for (String shape : path.shapes()) {
      files
          .computeIfAbsent(FileId.of(path, shape), _ -> new ArrayList<>())
          .add(new Write(call.tree(), text, copied));
    }
  }

  /** Notes a word that names a program or a script to run. */
  void noteRun(Text word, String shape, Tree site) {
    if (!files.isEmpty()) {
      runs.putIfAbsent(FileId.of(word, shape), in.unit.step(site, "the file is run"));
    }
  }

  /** Reports what was written to the files that were run, or that are plainly scripts. */
  void finish() {
    files.forEach((file, writes) -> {
      FlowStep run = runs.get(file);
      List<String> shapes =
          writes.stream().flatMap(write -> write.text().shapes().stream()).toList();
      boolean plainly =
          shapes.stream().anyMatch(CommandText::startsScript)
              || (CommandText.namesScriptFile(file.name())
                  && !shapes.stream().allMatch(Shapes::isUnknown));
      for (Write write : writes) {
        if ((run != null || plainly) && !write.copied()) {
          // Each write is one piece of the script, however little it pastes itself.
          Text text = writes.size() > 1 ? write.text().trace(Origin::asPasted) : write.text();
          report(
              write.site(),
              text,
              "a shell",
              "It is written to a script file. " + REMEDY,
              run == null ? List.of() : List.of(run));
        }
      }
    });
    files.clear();
    runs.clear();
  }

  /** Checks a call that sets an environment variable which programs run as a script. */
  void checkVariable(Call call) {
    for (int i = 0; i + 1 < call.size(); i++) {
      String name = call.value(i) instanceof Text text ? text.exact() : null;
      if (name != null
          && Program.holdsScript(name)
          && SETS_VARIABLE.matcher(call.name()).matches()) {
        reportVariable(name, in.text(call, i + 1), call.tree());
      }
    }
  }

  /** Checks an element that may be {@code NAME=value} for such a variable. */
  void checkAssignment(Value element, Tree site) {
    if (element instanceof Text text && !text.isConstant()) {
      for (String shape : text.shapes()) {
        int equals = shape.indexOf('=');
        if (equals > 0 && Program.holdsScript(shape.substring(0, equals))) {
          reportVariable(shape.substring(0, equals), text.as(shape), site);
        }
      }
    }
  }

  /** Checks the strings that go to a method out of sight, for those that are plainly scripts. */
  void checkHandedOver(Call call) {
    boolean runs = call.size() > 0 && CommandNames.runsLine(call.name());
    boolean sets = call.size() > 0 && CommandNames.setsLine(call.name());
    boolean shell = runs && call.name().matches("(?i).*(shell|bash).*");
    for (int i = 0; i < call.size(); i++) {
      if (call.value(i) instanceof Text text
          && !text.isConstant()
          && in.kinds.of(call.parameterType(i)) == TypeKinds.Kind.TEXT) {
        for (String shape : text.shapes()) {
          if (CommandText.startsScript(shape)
              || CommandText.startsShell(shape)
              || (runs && CommandText.isCommandLine(shape))
              || ((sets || (runs && !call.name().matches("exec(ute)?")))
                  && Shapes.hasOptions(shape))
              || (shell && Shapes.looksLikeCommand(shape))) {
            report(
                call.tree(),
                text.as(shape).waive(in.waived),
                runs || sets ? Syntax.title(call.method()) : "a shell",
                REMEDY,
                List.of());
          }
        }
      }
    }
  }

  private void reportVariable(String name, Text value, Tree site) {
    report(
        site,
        value.waive(in.waived),
        "the reader of " + name,
        "Keep it constant, and have it read the value from another variable.",
        List.of());
  }

  private void report(Tree site, Text text, String reader, String remedy, List<FlowStep> steps) {
    in.tracer.report(
        new Finding(Rule.SCRIPT, site, site, reader, remedy, null, steps),
        text,
        SinkPath.Takes.COMMAND);
  }
}
