package dev.safeexec.errorprone;

import com.google.errorprone.VisitorState;
import com.google.errorprone.fixes.SuggestedFix;
import com.sun.source.tree.CompilationUnitTree;
import java.util.Optional;

final class Fixes {
  Fixes(CompilationUnitTree tree, Findings findings, VisitorState state) {}

  Optional<SuggestedFix> of(Finding finding) {
    return Optional.empty();
  }
}
