package dev.safeexec.errorprone.reports;

import com.google.common.base.CharMatcher;
import com.google.errorprone.VisitorState;
import com.google.errorprone.util.ASTHelpers;
import com.google.errorprone.util.ErrorProneToken;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.safeexec.errorprone.findings.Finding;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a finding within its file. It holds no position, layout or comment, so it lasts
 * until the code itself changes.
 *
 * @param member the method or field, such as {@code Backup.Job.run}
 * @param value the expression that is not constant
 * @param code the call or array that the finding is on
 */
record Fingerprint(String check, String member, String value, String code) {
  private static final CharMatcher NO_SPACE_BEFORE = CharMatcher.anyOf(".,;()[]}");
  private static final CharMatcher NO_SPACE_AFTER = CharMatcher.anyOf(".([{");

  static Fingerprint of(
      String check, Finding finding, CompilationUnitTree unit, VisitorState state) {
    return new Fingerprint(
        check,
        memberAt(TreePath.getPath(unit, finding.site())),
        tokens(finding.origin(), state),
        tokens(finding.site(), state));
  }

  Fingerprint in(String otherMember) {
    return new Fingerprint(check, otherMember, value, code);
  }

  /** The names of all that a finding in this unit could have as its member. */
  static Set<String> members(CompilationUnitTree unit) {
    Set<String> members = new HashSet<>();
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void visitClass(ClassTree type, @Nullable Void unused) {
        type.getMembers()
            .forEach(member -> members.add(memberAt(new TreePath(getCurrentPath(), member))));
        return super.visitClass(type, null);
      }
    }.scan(unit, null);
    return members;
  }

  private static String memberAt(@Nullable TreePath path) {
    Deque<CharSequence> names = new ArrayDeque<>();
    for (TreePath at = path; at != null; at = at.getParentPath()) {
      if (at.getLeaf() instanceof ClassTree type && !type.getSimpleName().isEmpty()) {
        names.push(type.getSimpleName());
      } else if (at.getLeaf() instanceof MethodTree method) {
        names.push(method.getName());
      } else if (at.getLeaf() instanceof VariableTree field
          && at.getParentPath().getLeaf() instanceof ClassTree) {
        names.push(field.getName());
      }
    }
    return String.join(".", names);
  }

  /** A tree's source, laid out in one fixed way. */
  private static String tokens(Tree tree, VisitorState state) {
    if (tree instanceof VariableTree variable) {
      return variable.getName().toString();
    }
    if (tree instanceof MethodTree method) {
      return method.getName() + "()";
    }
    int start = ASTHelpers.getStartPosition(tree);
    int end = state.getEndPosition(tree);
    if (start < 0 || end <= start) {
      return CharMatcher.whitespace().trimAndCollapseFrom(tree.toString(), ' ');
    }
    // The earlier links of a chain of calls are not part of this one.
    if (tree instanceof MethodInvocationTree call
        && call.getMethodSelect() instanceof MemberSelectTree select
        && select.getExpression() instanceof MethodInvocationTree earlier
        && !call.getArguments().isEmpty()) {
      start = Math.max(start, state.getEndPosition(earlier));
    }
    CharSequence source = Objects.requireNonNull(state.getSourceCode());
    StringBuilder text = new StringBuilder();
    for (ErrorProneToken token : state.getOffsetTokens(start, end)) {
      CharSequence word = source.subSequence(token.pos(), token.endPos());
      if (!text.isEmpty()
          && !word.isEmpty()
          && !NO_SPACE_AFTER.matches(text.charAt(text.length() - 1))
          && !NO_SPACE_BEFORE.matches(word.charAt(0))) {
        text.append(' ');
      }
      text.append(word);
    }
    return CharMatcher.whitespace().trimAndCollapseFrom(text, ' ');
  }
}
