package dev.safeexec.errorprone.index;

import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.comp.Attr;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.CompileStates;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.comp.Todo;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Log;
import com.sun.tools.javac.util.Name;
import dev.safeexec.errorprone.sinks.TypeKinds;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The members of all source files in a compilation, and who uses each. */
public final class ProjectIndex {
  public final List<SourceIndex> files = new ArrayList<>();

  private final Types types;
  private final Map<Symbol, Member> members = new LinkedHashMap<>();
  private final Map<Symbol, List<Member>> users = new HashMap<>();
  private final Map<Symbol, List<Member>> assigners = new HashMap<>();
  private final Map<Name, List<Symbol>> usedByName = new HashMap<>();
  private final Map<String, List<Member>> usersByKey = new HashMap<>();
  private final Map<Symbol, String> keys = new HashMap<>();
  private final Map<MethodSymbol, Set<MethodSymbol>> overridden = new HashMap<>();
  private final Map<Symbol, List<ClassSymbol>> subclasses = new HashMap<>();
  private final com.sun.tools.javac.util.Names names;

  /** Indexes every file that javac was given, and has it attribute those that it has not yet. */
  public ProjectIndex(Context context) {
    types = Types.instance(context);
    names = com.sun.tools.javac.util.Names.instance(context);
    units(context).forEach(unit -> files.add(new SourceIndex(unit)));
    files.forEach(file -> file.members.forEach(this::add));
    classes()
        .forEach(type ->
            subclasses
                .computeIfAbsent(type.getSuperclass().tsym, _ -> new ArrayList<>())
                .add(type));
  }

  private static List<CompilationUnitTree> units(Context context) {
    // With -XDcompilePolicy=simple all are attributed by now. With byfile the rest are waiting.
    Log log = Log.instance(context);
    int errors = log.nerrors;
    Set<Env<AttrContext>> attributed = new HashSet<>();
    Todo waiting = Todo.instance(context);
    while (!attributed.containsAll(waiting)) {
      List.copyOf(waiting).stream().filter(attributed::add).forEach(Attr.instance(context)::attrib);
    }
    if (log.nerrors > errors) {
      return List.of();
    }
    Set<CompilationUnitTree> units = new HashSet<>();
    Set<CompilationUnitTree> unusable = new HashSet<>();
    for (Env<AttrContext> env : Enter.instance(context).getEnvs()) {
      if (env.tree instanceof JCTree.JCClassDecl type) {
        boolean usable =
            (type.sym.flags_field & Flags.UNATTRIBUTED) == 0
                && !CompileStates.instance(context)
                    .isDone(env, CompileStates.CompileState.TRANSTYPES);
        (usable ? units : unusable).add(env.toplevel);
      }
    }
    units.removeAll(unusable);
    return units.stream()
        .sorted(Comparator.comparing(unit -> unit.getSourceFile().getName()))
        .toList();
  }

  private void add(Member member) {
    members.put(member.symbol, member);
    for (Symbol used : member.uses) {
      List<Member> known = users.get(used);
      if (known == null) {
        known = new ArrayList<>();
        users.put(used, known);
        usedByName.computeIfAbsent(used.name, _ -> new ArrayList<>()).add(used);
      }
      known.add(member);
    }
    member.assigned.forEach(
        field -> assigners.computeIfAbsent(field, _ -> new ArrayList<>()).add(member));
  }

  public Collection<Member> members() {
    return members.values();
  }

  /** The member that a symbol names, if its source is in the compilation. */
  public @Nullable Member member(Symbol symbol) {
    return members.get(symbol);
  }

  public List<Member> usersOf(Symbol symbol) {
    return users.getOrDefault(symbol, List.of());
  }

  public List<Member> usersOf(String key) {
    String name =
        key.substring(key.indexOf('#') + 1, key.contains("(") ? key.indexOf('(') : key.length());
    // Keys are spelled out only for the names that are asked for.
    List<Symbol> named = usedByName.remove(names.fromString(name));
    if (named != null) {
      named.forEach(symbol -> usersByKey.put(key(symbol), usersOf(symbol)));
    }
    return usersByKey.getOrDefault(key, List.of());
  }

  /** The members that assign to a field or initialize it. */
  public List<Member> assignersOf(Symbol field) {
    return assigners.getOrDefault(field, List.of());
  }

  public List<ClassSymbol> subclassesOf(Symbol type) {
    return subclasses.getOrDefault(type, List.of());
  }

  /** The name under which a class, a field or a method is known in any compilation. */
  public String key(Symbol symbol) {
    return keys.computeIfAbsent(symbol.baseSymbol(), this::spell);
  }

  private String spell(Symbol symbol) {
    if (symbol instanceof ClassSymbol) {
      return symbol.flatName().toString();
    }
    StringBuilder key = new StringBuilder(symbol.owner.flatName()).append('#').append(symbol.name);
    if (symbol instanceof MethodSymbol) {
      key.append('(');
      symbol
          .erasure(types)
          .getParameterTypes()
          .forEach(type -> key.append(spell(type)).append(';'));
      key.append(')');
    }
    return key.toString();
  }

  private static String spell(Type type) {
    return type instanceof Type.ArrayType array
        ? spell(array.elemtype) + "[]"
        : type.tsym.flatName().toString();
  }

  /** The methods that one overrides, however far up. */
  public Set<MethodSymbol> overriddenBy(MethodSymbol method) {
    return method.isStatic() || method.isConstructor() || method.isPrivate()
        ? Set.of()
        : overridden.computeIfAbsent(method, _ -> ASTHelpers.findSuperMethods(method, types));
  }

  /**
   * The keys under which callers find a method: its own, then those of what it overrides outside
   * the JDK.
   */
  public List<String> keys(MethodSymbol method) {
    List<String> all = new ArrayList<>(List.of(key(method)));
    overriddenBy(method).stream()
        .filter(parent -> !TypeKinds.isLibrary(parent))
        .forEach(parent -> all.add(key(parent)));
    return all;
  }

  public List<ClassSymbol> classes() {
    return files.stream()
        .flatMap(file -> file.classes.keySet().stream())
        .map(ClassSymbol.class::cast)
        .toList();
  }

  /** The names of the compilation's top-level classes. */
  public Set<String> topLevelClasses() {
    return classes().stream().map(type -> key(type.outermostClass())).collect(Collectors.toSet());
  }
}
