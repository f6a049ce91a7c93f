package dev.safeexec.errorprone.index;

import com.google.common.base.Strings;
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
import dev.safeexec.errorprone.values.Shapes;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/**
 * Picks, from the names and constants that they use, the members with which the analysis starts.
 * Most code has nothing to do with commands, and is never interpreted.
 */
public final class CommandHints {
  /** What a constant or a use suggests. */
  private enum Clue {
    /** A sink, or the making of a script. */
    CERTAIN,
    PROGRAM,
    OPTION,
    /** A string that could be a command line. */
    LINE,
    /** A method that is named for running one. */
    RUNNER,
    /** A method that is named for splitting one. */
    SPLITTER,
    /** A string with an option after a space. */
    OPTION_IN_LINE,
    /** A method that splits any string. */
    SPLIT,
    /** A field with a list of strings. */
    WORDS
  }

  private static final Set<String> CHECKS = Tables.words("startsWith matches charAt");
  private static final Set<String> SPLITS = Tables.words("split splitToList");

  /**
   * A method that uses more members than this is not run just to see whether its result is
   * constant.
   */
  private static final int MAX_USES = 16;

  private static final Set<String> ADDS = Tables.words("add addAll append");

  private final Map<Name, String> programs = new HashMap<>();
  public final SplitterHints splitters;
  private final TypeKinds kinds;
  private final Predicate<MethodSymbol> takesCommand;
  private final Map<String, Set<Clue>> clues = new HashMap<>();
  private final Map<Member, Set<Clue>> byMember = new HashMap<>();
  private final Map<Symbol, Set<Clue>> uses = new HashMap<>();
  private final Map<Name, Set<Clue>> byName = new HashMap<>();

  /** Takes the test for the sinks and the declared wrappers. */
  public CommandHints(ProjectIndex index, TypeKinds kinds, Predicate<MethodSymbol> takesCommand) {
    this.splitters = new SplitterHints(index);
    this.kinds = kinds;
    this.takesCommand = takesCommand;
  }

  /**
   * The members of a file that call a sink, or that could build a command with no launch in sight.
   */
  public List<Member> mayHoldFindings(SourceIndex file) {
    Map<Member, Set<Clue>> found = new LinkedHashMap<>();
    Set<Clue> inFile = EnumSet.noneOf(Clue.class);
    for (Member member : file.members) {
      Set<Clue> own = cluesOf(member);
      inFile.addAll(own);
      found.put(member, own);
    }
    boolean commands = inFile.contains(Clue.PROGRAM) && inFile.contains(Clue.OPTION);
    found
        .values()
        .removeIf(own ->
            !(own.contains(Clue.CERTAIN)
                || ((own.contains(Clue.LINE) || own.contains(Clue.OPTION_IN_LINE))
                    && own.contains(Clue.RUNNER))
                || (own.contains(Clue.OPTION) && own.contains(Clue.SPLITTER))
                || (own.contains(Clue.OPTION_IN_LINE) && own.contains(Clue.SPLIT))
                || (commands
                    && (own.contains(Clue.PROGRAM)
                        || own.contains(Clue.OPTION)
                        || own.contains(Clue.WORDS)))));
    return List.copyOf(found.keySet());
  }

  private static Set<Clue> cluesIn(String text) {
    Set<Clue> found = EnumSet.noneOf(Clue.class);
    Program named = CommandText.programIn(text);
    if (CommandText.namesScriptVariable(text)
        || CommandText.startsScript(text)
        || CommandText.namesScriptFile(text)) {
      found.add(Clue.CERTAIN);
    }
    if (named != null
        || text.equals("SHELL")
        || text.equalsIgnoreCase("ComSpec")
        || text.equals("-c")) {
      found.add(Clue.PROGRAM);
    }
    if (CommandText.isOption(text)
        || (named != null
            && (needsNoOption(named) || text.contains(" -") || text.contains(" /")))) {
      found.add(Clue.OPTION);
    }
    if (text.contains(" -")) {
      found.add(Clue.OPTION_IN_LINE);
    }
    if (Shapes.looksLikeCommand(text)) {
      found.add(Clue.LINE);
    }
    return found;
  }

  private Set<Clue> cluesOf(Symbol used) {
    return uses.computeIfAbsent(
        used,
        _ -> {
          if (!(used instanceof MethodSymbol method)) {
            return isWords(used.type) ? Set.of(Clue.WORDS) : Set.of();
          }
          if (takesCommand.test(method)) {
            return Set.of(Clue.CERTAIN);
          }
          if (SPLITS.contains(method.name.toString())) {
            return Set.of(Clue.SPLIT);
          }
          if (method.isConstructor() && kinds.isTokenizer(method.owner.type)) {
            return Set.of(Clue.SPLIT);
          }
          return method.type.getParameterTypes().isEmpty()
              ? Set.of()
              : byName.computeIfAbsent(
                  method.name,
                  name ->
                      CommandNames.runsLine(name.toString())
                              || CommandNames.setsLine(name.toString())
                          ? Set.of(Clue.RUNNER)
                          : CommandNames.splits(name.toString())
                              ? Set.of(Clue.SPLITTER)
                              : Set.of());
        });
  }

  /** Whether a program makes a list of strings a command without the help of an option. */
  private static boolean needsNoOption(Program program) {
    return program.has("sub")
        || program.operands() == Program.Operands.LINE
        || program.operands() == Program.Operands.SCRIPT;
  }

  /** The program that a variable or a getter is named for, if a rule knows its arguments. */
  public @Nullable String programNamedBy(Name name) {
    return Strings.emptyToNull(
        programs.computeIfAbsent(
            name,
            _ -> {
              String program = CommandNames.programOf(name.toString());
              boolean certain = CommandNames.isExecutable(name.toString());
              Program known =
                  program == null || (!certain && CommandText.isAmbiguous(program))
                      ? null
                      : Program.find(program);
              return known != null
                      && (known.has("guard") || known.has("sub") || known.has("interpreter"))
                      && (!known.has("shell")
                          || (certain && !known.has("posix") && !known.has("windows")))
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
          && (Visibility.isFinal(field) || CommandNames.isCommandOrProgram(field.name.toString()))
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
    if (kinds.wordsField(method.owner.type) != null
        || Stream.concat(Stream.of(result), parameters.stream())
            .anyMatch(type -> kinds.of(type) == TypeKinds.Kind.LAUNCHER)) {
      return true;
    }
    boolean overridable = Visibility.isOverridable(method);
    boolean small = member.uses.size() <= MAX_USES;
    if (kinds.isString(result)) {
      boolean mayBeConstant =
          small
              && (!overridable || !Visibility.isPublic(method.owner))
              && (method.owner.isEnum() || !method.name.contentEquals("toString"));
      return mayBeConstant
          || CommandNames.isCommand(method.name.toString())
          || returnsCommandField(tree)
          || mentions(member, Clue.PROGRAM);
    }
    boolean fills =
        !method.isConstructor()
            && member.names(ADDS)
            && parameters.stream()
                .anyMatch(type ->
                    (kinds.isStrings(type) && !type.hasTag(TypeTag.ARRAY))
                        || (!overridable && kinds.of(type) == TypeKinds.Kind.BUFFER));
    if (fills || kinds.isStrings(result)) {
      String name = method.name.toString();
      return (small && !overridable)
          || CommandNames.isCommandPart(name)
          || CommandNames.runs(name)
          || CommandNames.splits(name)
          || mentions(member, Clue.PROGRAM)
          || mentions(member, Clue.OPTION)
          || (small && mentions(member, Clue.WORDS))
          || mentions(member, Clue.SPLITTER)
          || mentions(member, Clue.SPLIT)
          || splitters.isSplitter(method);
    }

    return small
        && !overridable
        && !method.isConstructor()
        && result.isPrimitiveOrVoid()
        && parameters.stream().anyMatch(kinds::isString)
        && member.names(CHECKS);
  }

  private boolean mentions(Member member, Clue clue) {
    return cluesOf(member).contains(clue);
  }

  private Set<Clue> cluesOf(Member member) {
    return byMember.computeIfAbsent(
        member,
        _ -> {
          Set<Clue> own = EnumSet.noneOf(Clue.class);
          member.constants.forEach(
              text -> own.addAll(clues.computeIfAbsent(text, CommandHints::cluesIn)));
          member.uses.forEach(used -> own.addAll(cluesOf(used)));
          if (member.localMethods.stream()
              .anyMatch(method -> CommandNames.isCommand(method.getName().toString()))) {
            own.add(Clue.RUNNER);
          }
          return own;
        });
  }

  private static boolean returnsCommandField(MethodTree method) {
    return method.getBody().getStatements().size() == 1
        && method.getBody().getStatements().get(0) instanceof ReturnTree only
        && CommandNames.isCommandOrProgram(Syntax.nameOf(only.getExpression()));
  }
}
