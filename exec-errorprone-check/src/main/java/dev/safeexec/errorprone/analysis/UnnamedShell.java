package dev.safeexec.errorprone.analysis;

import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import dev.safeexec.errorprone.programs.ParserState;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Shapes;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Word;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the words so far suggest where the program is not known: that it is a shell, named
 * elsewhere.
 */
enum UnnamedShell {
  /** The program is not known. */
  PROGRAM,
  /** It is not known, but its variable is named for a shell. */
  SHELL,
  /** {@code -c} came after an unknown program, or first of all. */
  PROGRAM_FLAG,
  SHELL_FLAG;

  static final String REMEDY =
      "Run the program without a shell, or keep the script constant and pass the value after it.";

  private static final Pattern FLAG = Pattern.compile("-[eilux]*c[eux]*|/[cC]|-Command");
  private static final Pattern SCRIPT =
      Pattern.compile("(?s)\\s*[a-z./$\uFFFF][^\\s=]*\\s.*|.*(\\||&&|\\$\\().*");
  private static final Pattern QUERY =
      Pattern.compile(
          "(?is)\\s*(select|insert|update|delete|create|drop|alter|grant|copy|show)\\s.*");

  /**
   * Whether the next word is a script. With nothing but {@code -c} to go by, it must look like one.
   */
  boolean takesAsScript(String shape) {
    return this == SHELL_FLAG
        || (this == PROGRAM_FLAG
            && SCRIPT.matcher(shape).matches()
            && !QUERY.matcher(shape).matches());
  }

  static Set<UnnamedShell> after(
      Set<UnnamedShell> before, Set<ParserState> positions, Word word, Text text) {
    Set<UnnamedShell> after = EnumSet.noneOf(UnnamedShell.class);
    if (word.count() != Word.Count.ONE) {
      after.addAll(before);
    }
    for (String shape : text.shapes()) {
      if (Shapes.isUnknown(shape)) {
        if (positions.stream().anyMatch(at -> at.takesAsProgram(shape))) {
          after.add(
              isShellWithFlag(text) ? SHELL_FLAG : isNamedForShell(word, text) ? SHELL : PROGRAM);
        } else if (before.contains(SHELL)) {
          after.add(PROGRAM_FLAG);
        }
      } else if (shape.length() > 1 && (shape.startsWith("-") || shape.startsWith("/"))) {
        boolean flag = FLAG.matcher(shape).matches();
        if (before.contains(PROGRAM) || (flag && positions.contains(ParserState.START))) {
          after.add(flag ? PROGRAM_FLAG : PROGRAM);
        }
        if (before.contains(SHELL)) {
          after.add(flag ? SHELL_FLAG : SHELL);
        }
      }
    }
    return after;
  }

  /** Whether words were cut from a setting for a shell, which then holds its flag too. */
  private static boolean isShellWithFlag(Text text) {
    return text.origins().all().stream()
        .anyMatch(origin ->
            origin.cut() instanceof MethodInvocationTree split
                && split.getMethodSelect() instanceof MemberSelectTree select
                && CommandNames.isShell(Syntax.nameOf(select.getExpression())));
  }

  private static boolean isNamedForShell(Word word, Text text) {
    return Stream.concat(
            Stream.ofNullable(word.expression()), text.origins().all().stream().map(Origin::tree))
        .anyMatch(tree -> CommandNames.isShell(Syntax.nameOf(tree)));
  }
}
