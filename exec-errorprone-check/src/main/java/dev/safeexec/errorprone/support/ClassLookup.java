package dev.safeexec.errorprone.support;

import com.google.errorprone.VisitorState;
import com.sun.tools.javac.api.BasicJavacTask;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import org.jspecify.annotations.Nullable;

/** Finds classes by name. Error Prone's own look-up misses those that no source has yet used. */
public final class ClassLookup {
  private ClassLookup() {}

  /** The class among the sources or on the class path. A nested name may have a dot or a dollar. */
  public static @Nullable ClassSymbol find(String name, VisitorState state) {
    var elements = BasicJavacTask.instance(state.context).getElements();
    ClassSymbol found = (ClassSymbol) elements.getTypeElement(name.replace('$', '.'));
    return found != null ? found : (ClassSymbol) elements.getTypeElement(name);
  }
}
