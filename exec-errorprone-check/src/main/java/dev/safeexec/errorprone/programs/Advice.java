package dev.safeexec.errorprone.programs;

import com.google.common.collect.Sets;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Splitting;
import dev.safeexec.errorprone.values.Word;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a finding in an argv advises, and what a fix for it would rewrite. */
public final class Advice {
  public static final String SPLIT_REMEDY =
      "Pass the program and each argument as separate strings.";

  public static final String REMOTE_REMEDY =
      "Keep the command constant and pass the value on standard input, or run the program directly.";

  private Advice() {}

  public static Finding cutFinding(Tree cut, Origin origin, boolean data) {
    Repair repair = null;
    Symbol method = ASTHelpers.getSymbol(cut);
    if (data
        && cut instanceof MethodInvocationTree call
        && call.getMethodSelect() instanceof MemberSelectTree select
        && method != null
        && method.owner.getQualifiedName().contentEquals("java.lang.String")
        && call.getArguments().size() == 1
        && Splitting.isSpace(Syntax.constant(call.getArguments().get(0)))) {
      repair = new Repair.Line(select.getExpression(), "result");
    }
    String name = method == null ? "split" : Syntax.title(method);
    return new Finding(Rule.SPLIT, cut, origin.tree(), name, SPLIT_REMEDY, repair);
  }

  /** A script can be rewritten if on every path it is the script of a POSIX shell. */
  public static @Nullable Repair repair(Word word, Set<ParserState> positions) {
    boolean wrapped = false;
    String shell = null;
    for (ParserState position :
        Sets.filter(positions, at -> !at.seen().contains(ParserState.Seen.GUESS))) {
      Program program = position.program();
      if (program == null || !program.has("posix") || !position.awaitsScript()) {
        return null;
      }
      shell = program.name();
      wrapped |= position.seen().contains(ParserState.Seen.WRAPPED);
    }
    return word.expression() == null || shell == null
        ? null
        : new Repair.Script(word.expression(), shell, wrapped);
  }

  public static String scriptRemedy(Program program) {
    if (program.has("posix")) {
      return "Run the program without a shell, or keep the script constant and pass the value after"
          + " it: \"%1$s\", \"-c\", \"... \\\"$1\\\"\", \"%1$s\", value.".formatted(program.name());
    }
    if (program.has("guard") && program.operands() == Program.Operands.SCRIPT) {
      return "Keep the script constant, or edit the text in Java.";
    }
    return program.operands() == Program.Operands.LINE || program.has("windows")
        ? REMOTE_REMEDY
        : "Keep the script constant and pass the value as an argument or an environment variable.";
  }

  public static String optionRemedy(Program program) {
    String guard = program.traits().getOrDefault("guard", "");
    if (guard.equals("validate")) {
      return program.options().containsKey("--")
          ? "Validate it: \"--\" does not make it safe here."
          : "Validate it, so that it cannot.";
    }
    return guard.startsWith("--")
        ? "Put \"" + guard + "\" before it and after all options, or validate it."
        : "Pass an absolute path, give it a constant prefix such as \"./\", or validate it.";
  }
}
