package dev.safeexec.errorprone.index;

import com.google.common.base.CharMatcher;
import com.google.errorprone.util.ASTHelpers;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import dev.safeexec.errorprone.support.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
        .anyMatch(part ->
            part.names(SPACE_TESTS) || part.constants.stream().anyMatch(SplitterHints::findsSpace));
  }

  private static boolean findsSpace(String text) {
    return text.contains("\\s")
        || text.contains("\\S")
        || text.contains("[^ ")
        || (text.contains(" ") && CharMatcher.anyOf(" \t\r\n\f\"'\\").matchesAllOf(text));
  }
}
