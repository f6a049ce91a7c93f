package dev.safeexec.errorprone.fixes;

import com.google.common.base.Strings;
import com.google.errorprone.VisitorState;
import com.google.errorprone.fixes.SuggestedFix;
import com.google.errorprone.fixes.SuggestedFixes;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.support.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the fixes for one compilation unit. Each keeps to the library that the code uses. */
public final class Fixes {
  private static final Set<String> LISTS =
      Tables.words("java.util.List.of com.google.common.collect.ImmutableList.of");

  /** Names that, given to setLine by themselves, say that the value is several words. */
  private static final Pattern WHOLE_LINE =
      Pattern.compile("(?i).*(line|extra|additional|custom|goals|targets|properties).*");

  private final Declarations declarations = new Declarations();
  private final TreeIndex outline;
  private final Findings findings;
  private final TypeKinds kinds;
  private final VisitorState state;

  public Fixes(CompilationUnitTree unit, Findings findings, TypeKinds kinds, VisitorState state) {
    this.kinds = kinds;
    this.outline = new TreeIndex(unit);
    this.findings = findings;
    this.state = state;
  }

  /** The fix for a finding, unless its meaning is in doubt. */
  public Optional<SuggestedFix> of(Finding finding) {
    if (finding.repair() instanceof Repair.Declare declare) {
      return declarations.of(
          declare, state.withPath(outline.path(declare.parameters().getFirst())));
    }
    if (!(finding.repair() instanceof Repair.Rewrite repair)) {
      return Optional.empty();
    }
    return Concatenation.of(repair.text(), outline, findings, kinds)
        .flatMap(template -> {
          SuggestedFix.Builder fix = SuggestedFix.builder();
          template.obsolete.forEach(declaration -> delete(declaration, fix));
          boolean done =
              repair instanceof Repair.Script script
                  ? script(script, template.pieces, fix)
                  : line(
                      (Repair.Line) repair,
                      (MethodInvocationTree) finding.site(),
                      template.pieces,
                      fix);
          return done ? Optional.of(fix.build()) : Optional.empty();
        });
  }

  /** Deletes a statement, and its line if it has that to itself. */
  private void delete(Tree statement, SuggestedFix.Builder fix) {
    CharSequence source = Objects.requireNonNull(state.getSourceCode());
    int start = ASTHelpers.getStartPosition(statement);
    int end = state.getEndPosition(statement);
    int lineStart = start;
    while (lineStart > 0 && " \t".indexOf(source.charAt(lineStart - 1)) >= 0) {
      lineStart--;
    }
    int lineEnd = source.charAt(end) == '\r' ? end + 1 : end;
    boolean alone = source.charAt(lineStart - 1) == '\n' && source.charAt(lineEnd) == '\n';
    fix.replace(alone ? lineStart : start, alone ? lineEnd + 1 : end, "");
  }

  private boolean line(
      Repair.Line line,
      MethodInvocationTree call,
      List<StringPart> pieces,
      SuggestedFix.Builder fix) {
    String form = line.form().replace("quoted-", "");
    List<List<StringPart>> words = words(pieces, line.form().startsWith("quoted-"));
    if (form.equals("setValue")) {
      return setValues(call, words, fix);
    }
    if (words.size() < 2 || !StringPart.areData(words)) {
      return false;
    }
    String array = "new String[] {" + StringPart.sources(words, state) + "}";
    if (form.equals("array")) {
      fix.replace(line.text(), array);
    } else if (form.equals("result")) {
      fix.replace(call, array);
    } else if (form.startsWith("call:")) {
      fix.merge(
          SuggestedFixes.renameMethodInvocation(call, form.substring("call:".length()), state));
      fix.replace(line.text(), StringPart.sources(words, state));
    } else if (!ASTHelpers.getSymbol(call).isStatic()) {
      // Left to quote the words, commons-exec would hand the quotes on to the program.
      replace(line.text(), last(call.getArguments()), array + ", false", fix);
    } else if (call.getArguments().size() == 1) {
      fix.replace(
          call,
          "new %s(%s).addArguments(new String[] {%s}, false)"
              .formatted(
                  qualify(ASTHelpers.getSymbol(call).owner.toString(), call, fix),
                  StringPart.source(words.get(0), state),
                  StringPart.sources(words.subList(1, words.size()), state)));
    } else {
      return false;
    }
    return true;
  }

  /** Turns {@code createArg().setLine(line)} into one {@code setValue} for each word. */
  private boolean setValues(
      MethodInvocationTree call, List<List<StringPart>> words, SuggestedFix.Builder fix) {
    ExpressionTree argument = Syntax.receiver(call);
    if (argument == null
        || words.isEmpty()
        || (words.size() == 1 && words.get(0).size() == 1 && !namesOneWord(words.get(0).get(0)))) {
      return false;
    }
    Tree statement = outline.parent(call);
    boolean repeatable =
        statement instanceof ExpressionStatementTree
            && outline.parent(statement) instanceof BlockTree
            && argument instanceof MethodInvocationTree creation
            && Syntax.nameOf(creation).startsWith("createArg")
            && creation.getArguments().isEmpty()
            && (Syntax.receiver(creation) == null
                || ASTHelpers.getSymbol(Syntax.receiver(creation)) instanceof VarSymbol);
    if (words.size() > 1 && !repeatable) {
      return false;
    }
    String start = state.getSourceForNode(argument) + ".setValue(";
    fix.replace(
        call,
        words.stream()
            .map(word -> start + StringPart.source(word, state) + ")")
            .collect(Collectors.joining(";" + Layout.newLine(call, state))));
    return true;
  }

  private static boolean namesOneWord(StringPart value) {
    return value.tree() != null && !WHOLE_LINE.matcher(Syntax.nameOf(value.tree())).matches();
  }

  /** The words of a command line; none if it has syntax that its splitter does not understand. */
  private static List<List<StringPart>> words(List<StringPart> pieces, boolean honoursQuotes) {
    List<List<StringPart>> words = new ArrayList<>();
    boolean between = true;
    char quote = 0;
    for (StringPart piece : StringPart.characters(pieces)) {
      char c = piece.character();
      if (quote == 0 && c == ' ') {
        between = true;
        continue;
      }
      if (between) {
        words.add(new ArrayList<>());
        between = false;
      }
      if (honoursQuotes && (quote == 0 ? c == '"' || c == '\'' : c == quote)) {
        quote = quote == 0 ? c : 0;
      } else if (quote == 0 && "\"'|<>&;\t\r\n".indexOf(c) >= 0) {
        return List.of();
      } else {
        last(words).add(piece);
      }
    }
    return quote == 0 ? words : List.of();
  }

  private boolean script(Repair.Script script, List<StringPart> pieces, SuggestedFix.Builder fix) {
    Tree parent = outline.parent(script.text());
    List<? extends ExpressionTree> siblings = siblings(parent, script);
    int at = siblings.indexOf(script.text());
    int following = at < 0 ? 0 : siblings.size() - at - 1;
    String shell = script.shell();
    PosixScript posix =
        PosixScript.read(pieces, shell == null ? following + 1 : Math.max(1, following))
            .filter(read -> read.expanded.stream().noneMatch(this::mayBePattern))
            .orElse(null);
    if (posix == null) {
      return false;
    }
    boolean wholeCommand =
        at >= 2
            && following == 0
            && !script.wrapped()
            && "-c".equals(Syntax.constant(siblings.get(at - 1)))
            && Program.find(Strings.nullToEmpty(Syntax.constant(siblings.get(at - 2)))) != null;
    if (wholeCommand && posix.argv().isPresent()) {
      replace(
          siblings.get(at - 2), script.text(), StringPart.sources(posix.argv().get(), state), fix);
      return true;
    }
    List<List<StringPart>> added = new ArrayList<>();
    if (shell != null && following == 0) {
      added.add(List.of(StringPart.literal(shell)));
    }
    posix.values.forEach(value -> added.add(List.of(value)));
    String text = StringPart.source(posix.rewritten, state);
    String values = StringPart.sources(added, state);
    if (at < 0) {
      return parent instanceof MethodInvocationTree call
          && addedSingly(call, text + ", " + values, fix);
    }
    fix.replace(script.text(), following == 0 ? text + ", " + values : text);
    if (following > 0) {
      fix.postfixWith(last(siblings), ", " + values);
    }
    return true;
  }

  private boolean mayBePattern(StringPart value) {
    return value.tree() != null && FilePatterns.isSuggestedBy(value.tree(), outline);
  }

  /** The list of expressions that a script stands in, if more can be added to it. */
  private static List<? extends ExpressionTree> siblings(
      @Nullable Tree parent, Repair.Script script) {
    if (parent instanceof NewArrayTree array) {
      return array.getInitializers();
    }
    if (parent == null || !(ASTHelpers.getSymbol(parent) instanceof MethodSymbol method)) {
      return List.of();
    }
    List<? extends ExpressionTree> arguments =
        parent instanceof NewClassTree creation
            ? creation.getArguments()
            : parent instanceof MethodInvocationTree call ? call.getArguments() : List.of();
    boolean variadic =
        Syntax.spreads(parent)
            && (script.shell() == null
                || arguments.indexOf(script.text()) >= method.getParameters().size() - 1);
    return variadic || LISTS.contains(method.owner + "." + method.name) ? arguments : List.of();
  }

  /** Turns a call that adds the script alone into one that adds several words. */
  private boolean addedSingly(MethodInvocationTree call, String words, SuggestedFix.Builder fix) {
    MethodSymbol method = ASTHelpers.getSymbol(call);
    ExpressionTree receiver = Syntax.receiver(call);
    List<? extends ExpressionTree> arguments = call.getArguments();
    if (receiver == null) {
      return false;
    }
    if (Syntax.title(method).equals("CommandLine.addArgument")) {
      fix.merge(SuggestedFixes.renameMethodInvocation(call, "addArguments", state));
      replace(arguments.get(0), last(arguments), "new String[] {" + words + "}, false", fix);
      return true;
    }
    if (!method.name.contentEquals("add") || arguments.size() != 1) {
      return false;
    }
    if (method.owner.toString().equals("com.google.common.collect.ImmutableList.Builder")) {
      fix.replace(arguments.get(0), words);
      return true;
    }
    if (!kinds.is(method.owner.type, "java.util.Collection")
        || Syntax.nameOf(receiver).equals("super")) {
      return false;
    }
    fix.prefixWith(receiver, qualify("java.util.Collections", call, fix) + ".addAll(");
    fix.replace(
        state.getEndPosition(receiver), state.getEndPosition(arguments.get(0)), ", " + words);
    return true;
  }

  private void replace(Tree first, Tree last, String source, SuggestedFix.Builder fix) {
    fix.replace(ASTHelpers.getStartPosition(first), state.getEndPosition(last), source);
  }

  private static <T> T last(List<T> list) {
    return list.get(list.size() - 1);
  }

  private String qualify(String type, Tree at, SuggestedFix.Builder fix) {
    return SuggestedFixes.qualifyType(state.withPath(outline.path(at)), fix, type);
  }
}
