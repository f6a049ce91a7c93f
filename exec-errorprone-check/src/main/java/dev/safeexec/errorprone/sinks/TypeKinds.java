package dev.safeexec.errorprone.sinks;

import com.google.errorprone.util.ASTHelpers;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.TypeSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.code.Types;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sorts Java types by how the analysis follows their values. One instance serves a compilation. */
public final class TypeKinds {

  /** How a type's values are followed. */
  public enum Kind {
    /** Its text is harmless whatever the value. */
    SAFE,
    /** A mutable string. */
    BUFFER,
    /** An array, a collection, a map, a stream or an optional. */
    SEQUENCE,
    /** A command builder: a library's, or a project's class around a list of arguments. */
    LAUNCHER,
    /** A string, or any other object, followed as its text. */
    TEXT
  }

  private static final Set<String> SAFE =
      Tables.words(
          """
          java.lang.Boolean java.lang.Number java.lang.Enum java.lang.Void java.util.UUID
          java.time.Duration java.time.Instant java.time.LocalDate java.time.LocalTime
          java.time.LocalDateTime java.time.Year java.time.YearMonth
          java.util.OptionalInt java.util.OptionalLong java.util.OptionalDouble
          """);
  private static final Set<String> BUFFERS =
      Tables.words(
          "java.lang.StringBuilder java.lang.StringBuffer java.util.StringJoiner java.io.StringWriter");
  private static final Set<String> SEQUENCES =
      Tables.words(
          """
          java.lang.Iterable java.util.Iterator java.util.Enumeration java.util.Map java.util.Optional
          java.util.stream.BaseStream java.util.stream.Stream.Builder
          com.google.common.collect.ImmutableCollection.Builder
          com.google.common.collect.ImmutableMap.Builder
          """);

  /** A class with more fields is a task that runs a command among other things. */
  private static final int MAX_BUILDER_FIELDS = 12;

  private static final Pattern TOKENIZER =
      Pattern.compile(".*(Str|String|Quoted|Command|Line|Arg|Args|Argument|Shell)Tokeni[sz]er");

  private static final Pattern ADDER = Pattern.compile("(add|append|arg|with|option|param).*");

  private final Map<TypeSymbol, Optional<VarSymbol>> wordsFields = new HashMap<>();
  private final Map<TypeSymbol, Boolean> tokenizers = new HashMap<>();
  private final Types types;
  private final Set<String> launchers;
  private final Map<TypeSymbol, Set<String>> supertypes = new HashMap<>();
  private final Map<TypeSymbol, Kind> kinds = new HashMap<>();

  public TypeKinds(Types types, Set<String> launchers) {
    this.types = types;
    this.launchers = launchers;
  }

  public Kind of(@Nullable Type type) {
    if (type == null || type.tsym == null || type.hasTag(TypeTag.BOT)) {
      return Kind.TEXT;
    }
    if (type.isPrimitiveOrVoid()) {
      return type.hasTag(TypeTag.CHAR) ? Kind.TEXT : Kind.SAFE;
    }
    if (type instanceof Type.ArrayType array) {
      boolean text = array.elemtype.hasTag(TypeTag.BYTE) || array.elemtype.hasTag(TypeTag.CHAR);
      return text ? Kind.TEXT : Kind.SEQUENCE;
    }
    return kinds.computeIfAbsent(erased(type), this::classify);
  }

  private Kind classify(TypeSymbol symbol) {
    Set<String> names = supertypes(symbol);
    if (!Collections.disjoint(names, SAFE)) {
      return Kind.SAFE;
    }
    if (!Collections.disjoint(names, BUFFERS)) {
      return Kind.BUFFER;
    }
    if (!Collections.disjoint(names, launchers) || wordsField(symbol.type) != null) {
      return Kind.LAUNCHER;
    }
    boolean sequence =
        !Collections.disjoint(names, SEQUENCES) && !names.contains("java.nio.file.Path");
    return sequence ? Kind.SEQUENCE : Kind.TEXT;
  }

  /** Whether a type is one of the command builders in {@code sinks.txt}. */
  public boolean isLibraryBuilder(Type type) {
    return of(type) == Kind.LAUNCHER && wordsField(type) == null;
  }

  /** The field in which a project's own command builder gathers words; null for any other type. */
  public @Nullable VarSymbol wordsField(Type type) {
    if (!type.hasTag(TypeTag.CLASS) && !type.hasTag(TypeTag.TYPEVAR)) {
      return null;
    }
    TypeSymbol symbol = erased(type);
    Optional<VarSymbol> field = wordsFields.get(symbol);
    if (field == null) {
      field =
          Optional.ofNullable(symbol instanceof ClassSymbol owner ? findWordsField(owner) : null);
      wordsFields.put(symbol, field);
    }
    return field.orElse(null);
  }

  /**
   * A builder has one list of arguments that it keeps to itself, and a method that adds a string.
   */
  private @Nullable VarSymbol findWordsField(ClassSymbol type) {
    if (isLibrary(type) || !Collections.disjoint(supertypes(type), launchers)) {
      return null;
    }
    List<VarSymbol> lists = new ArrayList<>();
    boolean adds = false;
    boolean shared = false;
    int fields = 0;
    for (Symbol member : type.members().getSymbols(each -> !ASTHelpers.isStatic(each))) {
      if (member instanceof VarSymbol field) {
        fields++;
        boolean list =
            is(field.type, "java.util.List")
                && isStrings(field.type)
                && (field.name.contentEquals("words")
                    || CommandNames.isCommandPart(field.name.toString()));
        if (list
            || (field.type.hasTag(TypeTag.CLASS)
                && !Collections.disjoint(supertypes(field.type.tsym), launchers))) {
          lists.add(field);
          shared |= (field.flags() & Flags.PUBLIC) != 0;
        }
      } else if (member instanceof MethodSymbol method && ADDER.matcher(method.name).matches()) {
        adds |=
            method.type.getParameterTypes().stream()
                .anyMatch(each -> isString(each) || isStrings(each));
      }
    }
    return lists.isEmpty()
        ? wordsField(type.getSuperclass())
        : lists.size() == 1 && adds && !shared && fields <= MAX_BUILDER_FIELDS
            ? lists.get(0)
            : null;
  }

  /** Whether a class is named for cutting a string into tokens, as {@code StringTokenizer} is. */
  public boolean isTokenizer(Type type) {
    return tokenizers.computeIfAbsent(
        type.tsym, symbol -> TOKENIZER.matcher(symbol.name).matches());
  }

  /** Whether a sequence can hold only numbers, enums and the like. */
  public boolean holdsSafeElements(Type type) {
    if (type instanceof Type.ArrayType array) {
      return of(array.elemtype) == Kind.SAFE;
    }
    List<Type> arguments = type.getTypeArguments();
    return !arguments.isEmpty()
        && isLibrary(type.tsym)
        && arguments.stream().allMatch(argument -> of(argument) == Kind.SAFE);
  }

  /**
   * Whether the analysis can know more of a value of this type than that it comes from elsewhere.
   */
  public boolean isFollowed(Type type) {
    if (type instanceof Type.ArrayType array) {
      return of(array) == Kind.TEXT || isFollowed(array.elemtype);
    }
    Kind kind = of(type);
    if (kind == Kind.SEQUENCE && !type.getTypeArguments().isEmpty()) {
      return type.getTypeArguments().stream().anyMatch(this::isFollowed);
    }
    if (kind != Kind.TEXT || !type.hasTag(TypeTag.CLASS)) {
      return kind != Kind.SAFE;
    }
    return isLibrary(type.tsym)
        || type.tsym.toString().startsWith("dev.safeexec.command.")
        || is(type, "java.io.Flushable");
  }

  public boolean is(@Nullable Type type, String name) {
    return type != null && type.tsym != null && supertypes(erased(type)).contains(name);
  }

  public boolean isString(@Nullable Type type) {
    return is(type, "java.lang.String");
  }

  /** Whether a type is an array or an iterable of strings. */
  public boolean isStrings(Type type) {
    if (type instanceof Type.ArrayType array) {
      return isString(array.elemtype);
    }
    return is(type, "java.lang.Iterable")
        && type.getTypeArguments().size() == 1
        && isString(type.getTypeArguments().get(0));
  }

  /** Whether a declaration belongs to a general-purpose library, whose methods launch nothing. */
  public static boolean isLibrary(Symbol symbol) {
    String name = symbol.enclClass() == null ? "" : symbol.enclClass().className();
    // The compiler declares an array's clone() in a class of this name.
    return name.equals("Array")
        || name.startsWith("java.")
        || name.contains("com.google.common.")
        || name.contains("org.apache.commons.lang");
  }

  private TypeSymbol erased(Type type) {
    return types.erasure(types.wildUpperBound(type)).tsym;
  }

  /** The qualified names of a class and of all that it extends or implements. */
  Set<String> supertypes(TypeSymbol symbol) {
    Set<String> names = supertypes.get(symbol);
    if (names == null) {
      names = new HashSet<>(List.of(symbol.getQualifiedName().toString()));
      if (symbol instanceof ClassSymbol type) {
        for (Type parent : type.getInterfaces().prepend(type.getSuperclass())) {
          if (parent.hasTag(TypeTag.CLASS)) {
            names.addAll(supertypes(parent.tsym));
          }
        }
      }
      supertypes.put(symbol, names);
    }
    return names;
  }
}
