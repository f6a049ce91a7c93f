package dev.safeexec.errorprone.sinks;

import com.google.common.collect.Iterables;
import com.google.errorprone.ErrorProneFlags;
import com.google.errorprone.util.ASTHelpers;
import com.sun.tools.javac.code.Attribute;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Types;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Rule;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A project's own methods that take a script or a command line, by annotation or by flag. */
public final class DeclaredWrappers {
  private static final Map<String, Rule> ANNOTATIONS =
      Map.of("ShellScript", Rule.SCRIPT, "CommandString", Rule.SPLIT);
  private static final Pattern ENTRY =
      Pattern.compile(
          "([\\p{javaJavaIdentifierPart}.]+#(?:\\p{javaJavaIdentifierPart}+|<init>))(?::(\\d{1,3}))?");
  private static final int FIRST_STRING = -1;

  private record Declared(Rule rule, int parameter) {}

  private final Map<String, List<Declared>> flagged = new HashMap<>();
  private final Map<Rule, String> mistakes = new EnumMap<>(Rule.class);
  private final Map<MethodSymbol, Map<Integer, Rule>> known = new HashMap<>();
  private final Types types;
  private final TypeKinds kinds;

  public DeclaredWrappers(ErrorProneFlags flags, Types types, TypeKinds kinds) {
    this.types = types;
    this.kinds = kinds;
    read(flags, "ShellInjection:Methods", Rule.SCRIPT);
    read(flags, "SplitCommandString:Methods", Rule.SPLIT);
  }

  private void read(ErrorProneFlags flags, String flag, Rule rule) {
    for (String entry : Tables.COMMAS.split(flags.get(flag).orElse(""))) {
      Matcher parts = ENTRY.matcher(entry);
      if (parts.matches()) {
        int parameter = parts.group(2) == null ? FIRST_STRING : Integer.parseInt(parts.group(2));
        String key = parts.group(1).replace('$', '.').replace("#<init>", "#new");
        flagged
            .computeIfAbsent(key, unused -> new ArrayList<>())
            .add(new Declared(rule, parameter));
      } else {
        mistakes.put(
            rule,
            "Cannot read \"%s\" in -XepOpt:%s. Write com.example.Class#method, or #method:1 for its second parameter."
                .formatted(entry, flag));
      }
    }
  }

  /** What is wrong with a rule's flag. It is given out once. */
  public @Nullable String takeMistake(Rule rule) {
    return mistakes.remove(rule);
  }

  /** The rule for each declared parameter of a method, by position. Overrides inherit them. */
  public Map<Integer, Rule> parameters(MethodSymbol method) {
    return known.computeIfAbsent(method, this::find);
  }

  private Map<Integer, Rule> find(MethodSymbol method) {
    if (method.type.getParameterTypes().isEmpty()
        || (flagged.isEmpty() && method.enclClass().className().startsWith("java."))) {
      return Map.of();
    }
    Map<Integer, Rule> rules = new HashMap<>();
    collect(method, rules);
    if (!method.isConstructor() && firstString(method) >= 0) {
      ASTHelpers.findSuperMethods(method, types).forEach(parent -> collect(parent, rules));
    }
    return rules;
  }

  private void collect(MethodSymbol method, Map<Integer, Rule> rules) {
    List<VarSymbol> parameters = method.getParameters();
    for (int i = 0; i < parameters.size(); i++) {
      for (Attribute.Compound annotation : parameters.get(i).getRawAttributes()) {
        Rule rule = ANNOTATIONS.get(annotation.type.tsym.name.toString());
        if (rule != null) {
          rules.put(i, rule);
        }
      }
    }
    if (flagged.isEmpty()) {
      return;
    }
    String key =
        method.owner.getQualifiedName() + "#" + (method.isConstructor() ? "new" : method.name);
    for (Declared declared : flagged.getOrDefault(key.replace('$', '.'), List.of())) {
      int index = declared.parameter() == FIRST_STRING ? firstString(method) : declared.parameter();
      if (index >= 0 && index < parameters.size()) {
        rules.put(index, declared.rule());
      }
    }
  }

  private int firstString(MethodSymbol method) {
    return Iterables.indexOf(
        method.type.getParameterTypes(), type -> kinds.is(type, "java.lang.CharSequence"));
  }
}
