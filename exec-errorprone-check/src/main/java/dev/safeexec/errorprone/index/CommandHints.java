package dev.safeexec.errorprone.index;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.util.Name;
import dev.safeexec.errorprone.programs.Program;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.support.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/**
 * Picks, from the names and constants that they use, the members with which the analysis starts.
 * Most code has nothing to do with commands, and is never interpreted.
 */
public final class CommandHints {
  private static final Set<String> CHECKS = Tables.words("startsWith matches charAt");
  private static final Set<String> SCANS =
      Tables.words(
          "charAt toCharArray chars matcher indexOf substring StringTokenizer StreamTokenizer Scanner StringReader StringCharacterIterator");
  private static final Set<String> SPACE_TESTS =
      Tables.words("isWhitespace isSpaceChar isSpace StreamTokenizer");
  private static final Set<String> SCRIPT_FILES = Tables.words(".sh .bash .bat .cmd .ps1 .vbs");
  private static final Set<String> ADDS = Tables.words("add addAll append");

  /** Programs whose names, in a variable's, more often mean something else. */
  private static final Set<String> NOT_PROGRAMS =
      Tables.words(
          "install zip tar find sort convert compare identify script make cp rm su ssh node");

  private final Map<Name, String> programs = new HashMap<>();
  private final ProjectIndex index;
  private final TypeKinds kinds;
  private final Predicate<MethodSymbol> takesCommand;
  private final Map<Symbol, Boolean> takers = new HashMap<>();
  private final Map<Member, Boolean> splitters = new HashMap<>();

  /** Takes the test for the sinks and the declared wrappers. */
  public CommandHints(ProjectIndex index, TypeKinds kinds, Predicate<MethodSymbol> takesCommand) {
    this.index = index;
    this.kinds = kinds;
    this.takesCommand = takesCommand;
  }

  /**
   * The members of a file that call a sink, or that could build a command with no launch in sight.
   */
  public List<Member> mayHoldFindings(SourceIndex file) {
    boolean program = false;
    boolean option = false;
    for (Member member : file.members) {
      for (String text : member.constants) {
        Program named = programIn(text);
        program |=
            named != null
                || text.equals("SHELL")
                || text.equalsIgnoreCase("ComSpec")
                || text.equals("-c");
        option |=
            isOption(text)
                || (named != null
                    && (needsNoOption(named) || text.contains(" -") || text.contains(" /")));
      }
    }
    boolean all = program && option;
    return file.members.stream()
        .filter(
            member ->
                (all && handlesText(member))
                    || callsSink(member)
                    || member.constants.stream()
                        .anyMatch(
                            text ->
                                namesScriptVariable(text)
                                    || startsScript(text)
                                    || namesScriptFile(text)))
        .toList();
  }

  private boolean handlesText(Member member) {
    return !member.constants.isEmpty()
        || member.uses.stream()
            .anyMatch(
                used ->
                    isWords(used.type) || (used instanceof VarSymbol && kinds.isString(used.type)));
  }

  private boolean callsSink(Member member) {
    return member.uses.stream()
        .anyMatch(
            used ->
                used instanceof MethodSymbol method
                    && takers.computeIfAbsent(method, unused -> takesCommand.test(method)));
  }

  private static boolean namesScriptVariable(String text) {
    return text.length() > 3
        && Ascii.isUpperCase(text.charAt(1))
        && Program.holdsScript(text.contains("=") ? text.substring(0, text.indexOf('=')) : text);
  }

  /** Whether text is the start of a script file. */
  public static boolean startsScript(String text) {
    return text.startsWith("#!/")
        || text.startsWith("#! /")
        || text.regionMatches(true, 0, "@echo off", 0, 9);
  }

  public static boolean namesScriptFile(String name) {
    int dot = name.lastIndexOf('.');
    return dot >= 0 && name.length() - dot < 6 && SCRIPT_FILES.contains(name.substring(dot));
  }

  private static boolean isOption(String text) {
    return text.length() > 1
        && (text.charAt(0) == '-' || text.charAt(0) == '/')
        && text.charAt(1) != ' ';
  }

  /** Whether a program makes a list of strings a command without the help of an option. */
  private static boolean needsNoOption(Program program) {
    return program.has("sub")
        || program.operands() == Program.Operands.LINE
        || program.operands() == Program.Operands.SCRIPT;
  }

  /** The program that a string starts with, if it is one that a rule knows. */
  public static @Nullable Program programIn(String text) {
    if (text.length() < 2) {
      return null;
    }
    int space = text.indexOf(' ');
    Program named = Program.find(space < 0 ? text : text.substring(0, space));
    if (named == null && space > 0 && text.indexOf('\\') > 0) {
      named = Program.find(text);
    }
    return named == null || named.has("harmless") ? null : named;
  }

  /** The program that a variable or a getter is named for, if a rule knows its arguments. */
  public @Nullable String programNamedBy(Name name) {
    return Strings.emptyToNull(
        programs.computeIfAbsent(
            name,
            unused -> {
              String program = CommandNames.programOf(name.toString());
              Program known =
                  program == null || NOT_PROGRAMS.contains(program) ? null : Program.find(program);
              return known != null
                      && (known.has("guard") || known.has("sub") || known.has("interpreter"))
                      && !known.has("shell")
                  ? program
                  : "";
            }));
  }

  private boolean isWords(Type type) {
    return kinds.isStrings(type) || kinds.of(type) == TypeKinds.Kind.LAUNCHER;
  }

  /**
   * Whether a member's summary says what it returns and changes. The answer depends on its own file
   * alone, so that every compilation gives the same.
   */
  public boolean hasEffect(Member member) {
    if (member.symbol instanceof VarSymbol field) {
      boolean component = field.owner.getKind() == ElementKind.RECORD && !field.isStatic();
      return (!field.isPrivate() || component)
          && field.getConstValue() == null
          && (kinds.isString(field.type) || isWords(field.type));
    }
    if (!(member.tree instanceof MethodTree tree)
        || (tree.getBody() == null && !member.symbol.owner.isEnum())) {
      return false;
    }
    MethodSymbol method = (MethodSymbol) member.symbol;
    Type result = method.getReturnType();
    List<Type> parameters = method.type.getParameterTypes();
    if (kinds.wordsField(method.owner.type) != null || isWords(result)) {
      return true;
    }
    boolean overridable = Visibility.isOverridable(method);
    if (kinds.isString(result)) {
      boolean mayBeConstant = !overridable || !Visibility.isPublic(method.owner);
      return mayBeConstant
          || returnsCommandField(tree)
          || member.constants.stream().anyMatch(text -> programIn(text) != null);
    }
    boolean fills =
        parameters.stream()
            .anyMatch(
                type ->
                    kinds.of(type) == TypeKinds.Kind.LAUNCHER
                        || (!method.isConstructor()
                            && member.names(ADDS)
                            && ((kinds.isStrings(type) && !type.hasTag(TypeTag.ARRAY))
                                || (!overridable && kinds.of(type) == TypeKinds.Kind.BUFFER))));
    boolean checks =
        !overridable
            && !method.isConstructor()
            && result.isPrimitiveOrVoid()
            && parameters.stream().anyMatch(kinds::isString)
            && member.names(CHECKS);
    return fills || checks;
  }

  private static boolean returnsCommandField(MethodTree method) {
    return method.getBody().getStatements().size() == 1
        && method.getBody().getStatements().get(0) instanceof ReturnTree only
        && CommandNames.isCommandOrProgram(Syntax.nameOf(only.getExpression()));
  }

  /**
   * Whether a method cuts a string into words by a loop of its own, which looks for white space.
   */
  public boolean isSplitter(MethodSymbol method) {
    Member member = index.member(method);
    return member != null && member.loops && splitters.computeIfAbsent(member, this::scansForSpace);
  }

  private boolean scansForSpace(Member member) {
    if (!member.names(SCANS)) {
      return false;
    }
    // The test for a space may be in a helper, or in the pattern that a field holds.
    List<Member> parts = new ArrayList<>(List.of(member));
    for (Symbol used : member.uses) {
      Member other = index.member(used);
      if (other != null && other.file == member.file) {
        boolean test = used instanceof MethodSymbol helper && helper.getReturnType().isPrimitive();
        parts.addAll(
            test
                ? List.of(other)
                : ASTHelpers.isStatic(used) ? index.assignersOf(used) : List.of());
      }
    }
    return parts.stream()
        .anyMatch(
            part ->
                part.names(SPACE_TESTS)
                    || part.constants.stream().anyMatch(CommandHints::findsSpace));
  }

  private static boolean findsSpace(String text) {
    return text.contains("\\s")
        || text.contains("\\S")
        || text.contains("[^ ")
        || (text.contains(" ") && CharMatcher.anyOf(" \t\r\n\f\"'\\").matchesAllOf(text));
  }
}
