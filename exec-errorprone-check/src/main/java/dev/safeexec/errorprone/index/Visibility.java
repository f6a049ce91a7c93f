package dev.safeexec.errorprone.index;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import java.util.regex.Pattern;

/** Which code can call a method, override it, or set a field. */
public final class Visibility {
  private static final Pattern HARMLESS_ANNOTATION =
      Pattern.compile(
          ".*(Null|null).*|Suppress.*|GuardedBy|Deprecated|LazyInit|VisibleFor.*|Getter|ToString|EqualsAndHashCode|Slf4j|Log|Log4j2?|CommonsLog|UtilityClass"
              + "|Generated|Immutable|(Not)?ThreadSafe|CheckReturnValue|Beta|Internal|Experimental|API|Public|Private|LimitedPrivate|Stable|Evolving|Unstable");

  private final ProjectIndex index;

  public Visibility(ProjectIndex index) {
    this.index = index;
  }

  public static boolean isFinal(Symbol symbol) {
    return (symbol.flags() & Flags.FINAL) != 0;
  }

  /** Whether no other file can name a class. */
  public static boolean isHidden(ClassSymbol type) {
    return type.isPrivate()
        || type.isDirectlyOrIndirectlyLocal()
        || (type.owner instanceof ClassSymbol outer && isHidden(outer));
  }

  /** Whether other packages can name a class or a member. */
  public static boolean isPublic(Symbol symbol) {
    return (symbol.flags() & (Flags.PUBLIC | Flags.PROTECTED)) != 0
        && (symbol.owner instanceof ClassSymbol outer
            ? isPublic(outer)
            : symbol.owner instanceof Symbol.PackageSymbol);
  }

  /** Whether every call to a method is in its file. One that nothing calls is run by reflection. */
  public boolean isClosed(MethodSymbol method, SourceIndex file) {
    if (!file.used.contains(method)) {
      return method.isConstructor() && method.owner.isEnum();
    }
    return method.isPrivate()
        || (isHidden(method.enclClass()) && index.overriddenBy(method).isEmpty());
  }

  /** Whether another module or a framework may call a method. */
  public boolean isExposed(MethodSymbol method) {
    boolean inherited =
        (method.flags() & (Flags.PUBLIC | Flags.PROTECTED)) != 0
            && !method.isConstructor()
            && index.subclassesOf(method.owner).stream().anyMatch(Visibility::isPublic);
    return isPublic(method)
        || inherited
        || index.overriddenBy(method).stream().anyMatch(Visibility::isPublic);
  }

  /** Whether a class in another file could override a method. */
  public static boolean isOverridable(MethodSymbol method) {
    return (method.flags() & (Flags.PRIVATE | Flags.STATIC | Flags.FINAL)) == 0
        && !method.isConstructor()
        && !isFinal(method.owner)
        && !hasOnlyLocalSubclasses(method.enclClass());
  }

  public static boolean hasOnlyLocalSubclasses(ClassSymbol type) {
    return !type.isInterface() && (type.isEnum() || isHidden(type));
  }

  /**
   * Whether a framework or a code generator may set a field: it or its class has an annotation that
   * is not known.
   */
  public static boolean isManaged(VarSymbol field) {
    if (isFinal(field) && field.isStatic()) {
      return false;
    }
    // Only reflection changes a final field, and a framework does that only where it is asked to.
    return hasUnknownAnnotation(field)
        || (!isFinal(field) && !field.isStatic() && hasUnknownAnnotation(field.owner));
  }

  private static boolean hasUnknownAnnotation(Symbol symbol) {
    return symbol.getRawAttributes().stream()
        .anyMatch(annotation -> !HARMLESS_ANNOTATION.matcher(annotation.type.tsym.name).matches());
  }
}
