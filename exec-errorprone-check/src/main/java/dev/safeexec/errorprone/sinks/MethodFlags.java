package dev.safeexec.errorprone.sinks;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.errorprone.ErrorProneFlags;
import com.google.errorprone.VisitorState;
import com.google.errorprone.util.ASTHelpers;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import dev.safeexec.errorprone.support.ClassLookup;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Rule;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The wrappers that {@code Methods=} flags declare, and what is wrong with those flags. */
public final class MethodFlags {
  private static final Pattern ENTRY =
      Pattern.compile(
          "([\\p{javaJavaIdentifierPart}.]+)#(\\p{javaJavaIdentifierPart}+|<init>)(?::(\\d{1,3}))?");
  private static final int FIRST_STRING = -1;

  /**
   * One entry of a flag.
   *
   * @param title the entry and its flag, for messages
   */
  private record Entry(String title, Rule rule, String owner, String method, int parameter) {}

  private final ListMultimap<String, Entry> entries = ArrayListMultimap.create();
  private final List<Entry> unverified = new ArrayList<>();
  private final Map<Rule, String> mistakes = new EnumMap<>(Rule.class);
  private final TypeKinds kinds;

  MethodFlags(ErrorProneFlags flags, TypeKinds kinds) {
    this.kinds = kinds;
    read(flags, "ShellInjection:Methods", Rule.SCRIPT);
    read(flags, "SplitCommandString:Methods", Rule.SPLIT);
  }

  private void read(ErrorProneFlags flags, String flag, Rule rule) {
    for (String text : Tables.COMMAS.split(flags.get(flag).orElse(""))) {
      String title = "\"%s\" in -XepOpt:%s".formatted(text, flag);
      Matcher parts = ENTRY.matcher(text);
      if (parts.matches()) {
        int parameter = parts.group(3) == null ? FIRST_STRING : Integer.parseInt(parts.group(3));
        String method = parts.group(2).replace("<init>", "new");
        Entry entry = new Entry(title, rule, parts.group(1), method, parameter);
        entries.put(key(entry.owner(), method), entry);
        unverified.add(entry);
      } else {
        mistakes.put(
            rule,
            "Cannot read %s. Write com.example.Class#method, or #method:1 for its second parameter."
                .formatted(title));
      }
    }
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Why a rule's flag cannot be read. It is given out once. */
  public @Nullable String takeMistake(Rule rule) {
    return mistakes.remove(rule);
  }

  /** A warning for each entry that declares no parameter. They are given out once. */
  public List<String> takeWarnings(VisitorState state) {
    List<String> warnings = new ArrayList<>();
    for (Entry entry : unverified) {
      String reason = whyUnmatched(entry, state);
      if (reason != null) {
        warnings.add(entry.title() + " matches nothing: " + reason + ".");
      }
    }
    unverified.clear();
    return warnings;
  }

  /** Adds the rule for each parameter of a method that an entry declares. */
  void collect(MethodSymbol method, Map<Integer, Rule> rules) {
    if (entries.isEmpty()) {
      return;
    }
    for (Entry entry : entries.get(key(method.owner.getQualifiedName(), nameOf(method)))) {
      int index = position(entry, method);
      if (index >= 0) {
        rules.put(index, entry.rule());
      }
    }
  }

  int firstString(MethodSymbol method) {
    return Iterables.indexOf(
        method.type.getParameterTypes(), type -> kinds.is(type, "java.lang.CharSequence"));
  }

  private int position(Entry entry, MethodSymbol method) {
    int index = entry.parameter() == FIRST_STRING ? firstString(method) : entry.parameter();
    return index < method.getParameters().size() ? index : -1;
  }

  private @Nullable String whyUnmatched(Entry entry, VisitorState state) {
    Symbol owner = ClassLookup.find(entry.owner(), state);
    if (owner == null) {
      return "this compilation has no class " + entry.owner() + ". Give the class with its package";
    }
    List<MethodSymbol> overloads = methods(owner, entry.method());
    if (overloads.isEmpty()) {
      return state.getTypes().closure(owner.type).stream()
          .filter(parent -> !methods(parent.tsym, entry.method()).isEmpty())
          .findFirst()
          .map(parent -> "the method is inherited. Name " + parent.tsym + " instead")
          .orElse(entry.owner() + " has no method " + entry.method());
    }
    if (overloads.stream().anyMatch(method -> takesText(method, position(entry, method), state))) {
      return null;
    }
    return "no overload has a string parameter"
        + (entry.parameter() == FIRST_STRING ? "" : " at that position, counted from 0");
  }

  private static boolean takesText(MethodSymbol method, int index, VisitorState state) {
    return index >= 0
        && !state
            .getTypes()
            .unboxedTypeOrType(method.getParameters().get(index).type)
            .isPrimitive();
  }

  private static List<MethodSymbol> methods(Symbol owner, String name) {
    List<MethodSymbol> methods = new ArrayList<>();
    for (Symbol member : ASTHelpers.getEnclosedElements(owner)) {
      if (member instanceof MethodSymbol method && nameOf(method).equals(name)) {
        methods.add(method);
      }
    }
    return methods;
  }

  private static String nameOf(MethodSymbol method) {
    return method.isConstructor() ? "new" : method.name.toString();
  }

  private static String key(CharSequence owner, String method) {
    return (owner + "#" + method).replace('$', '.');
  }
}
