package dev.safeexec.errorprone.fixes;

import com.google.common.base.CharMatcher;
import com.google.errorprone.VisitorState;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.Tree;
import java.util.Objects;

/** The white space that makes added lines look like those around them. */
final class Layout {
  private Layout() {}

  static String lineBreak(VisitorState state) {
    return source(state).contains("\r\n") ? "\r\n" : "\n";
  }

  /** A line break, and the indentation of the line on which a tree starts. */
  static String newLine(Tree like, VisitorState state) {
    String source = source(state);
    int start = source.lastIndexOf('\n', ASTHelpers.getStartPosition(like)) + 1;
    return lineBreak(state)
        + source.substring(start, CharMatcher.noneOf(" \t").indexIn(source, start));
  }

  private static String source(VisitorState state) {
    return Objects.requireNonNull(state.getSourceCode()).toString();
  }
}
