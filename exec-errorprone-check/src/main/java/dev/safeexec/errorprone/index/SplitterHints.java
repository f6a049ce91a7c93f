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
import dev.safeexec.errorprone.values.Shapes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/** Picks the methods that scan a string for white space. */
public final class SplitterHints {
  private static final Set<String> SCANS =
      Tables.words(
          "charAt codePointAt toCharArray chars codePoints matcher indexOf substring StringTokenizer StreamTokenizer Scanner StringReader StringCharacterIterator");
  private static final Set<String> SPACE_TESTS =
      Tables.words("isWhitespace isSpaceChar isSpace StreamTokenizer");

  private final ProjectIndex index;
  private final Map<Member, Boolean> splitters = new HashMap<>();

  SplitterHints(ProjectIndex index) {
 this.index = index;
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
                    || part.constants.stream().anyMatch(SplitterHints::findsSpace));
  }

  private static boolean findsSpace(String text) {
    return text.contains("\\s")
        || text.contains("\\S")
        || text.contains("[^ ")
        || (text.contains(" ") && CharMatcher.anyOf(" \t\r\n\f\"'\\").matchesAllOf(text));
  }

}
