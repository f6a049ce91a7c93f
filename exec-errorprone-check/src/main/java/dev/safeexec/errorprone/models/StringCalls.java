package dev.safeexec.errorprone.models;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.analysis.Call;
import dev.safeexec.errorprone.analysis.Interpreter;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.HeapObject;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Splitting;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the library methods on strings, builders, paths and patterns do to text. */
final class StringCalls {
  /** Classes whose methods only compute from their receiver and arguments. */
  private static final Set<String> PURE =
      Tables.words(
          """
          String CharSequence Character Objects Strings StringUtils Ascii Joiner MapJoiner Splitter Pattern
          MessageFormat URI ByteArrayInputStream StringReader
          """);

  private final Interpreter in;
  private final FormatStrings placeholders;
  private final SystemCalls system;

  StringCalls(Interpreter in) {
    this.in = in;
    this.placeholders = new FormatStrings(in);
    this.system = new SystemCalls(in);
  }

  /** The result of a call, or null if it is not one of these. */
  @Nullable Value invoke(Call call) {
    String owner = call.method().owner.getSimpleName().toString();
    if (in.kinds.of(call.method().owner.type) == TypeKinds.Kind.BUFFER
        || (call.receiver() instanceof ObjectRef
            && (owner.equals("Appendable") || owner.equals("AbstractStringBuilder")))) {
      return buffer(call, owner.equals("StringJoiner"));
    }
    if (in.kinds.of(call.method().owner.type) == TypeKinds.Kind.SAFE
        && !call.name().startsWith("get")) {
      return in.kinds.of(call.type()) == TypeKinds.Kind.TEXT
              && !(call.method().getReturnType() instanceof Type.TypeVar)
          ? Text.SAFE
          : null;
    }
    return switch (owner) {
      case "Path", "Paths", "File", "Files" -> system.path(call);
      case "System" -> system.system(call);
      case "Scanner" -> scanner(call);
      case "CharMatcher" -> call.name().endsWith("hitespace") ? Text.of(" ") : null;
      case "Matcher" -> matcher(call);
      case "Object" -> call.name().equals("toString") ? in.heap.text(call.receiver()) : null;
      case "Preconditions", "Verify", "MoreObjects", "Validate" -> passThrough(call);
      default -> PURE.contains(owner) ? pure(call) : null;
    };
  }

  private @Nullable Value passThrough(Call call) {
    return switch (call.name()) {
      case "requireNonNull",
          "checkNotNull",
          "verifyNotNull",
          "notNull",
          "notEmpty",
          "notBlank",
          "nullToEmpty",
          "emptyToNull" ->
          call.value(0);
      case "requireNonNullElse", "firstNonNull" -> Value.join(call.value(0), call.value(1));
      case "requireNonNullElseGet" ->
          Value.join(call.value(0), in.closures.apply(call.value(1), List.of()));
      default -> null;
    };
  }

  private @Nullable Value pure(Call call) {
    Value same = passThrough(call);
    if (same != null) {
      return same;
    }
    // A static method's first argument plays the part of the receiver.
    boolean isStatic = call.method().isStatic() || call.method().isConstructor();
    Text subject = in.heap.text(isStatic ? call.value(0) : call.receiver());
    return switch (call.name()) {
      case "new", "valueOf", "copyValueOf", "toString", "create" -> {
        boolean codePoint =
            call.owner().endsWith("Character")
                && call.size() == 1
                && call.parameterType(0).hasTag(TypeTag.INT);
        yield codePoint
            ? in.foreign(call.tree())
            : call.size() > 1 && !call.name().equals("new") ? mixed(call) : subject.cutBy(null);
      }
      case "intern",
          "getBytes",
          "toCharArray",
          "stripIndent",
          "translateEscapes",
          "compile",
          "on",
          "onPattern",
          "skipNulls",
          "omitEmptyStrings",
          "trimResults",
          "limit",
          "toASCIIString" ->
          subject;
      case "trim", "strip", "stripLeading", "stripTrailing" -> subject.edit(String::strip);
      case "toLowerCase" -> subject.edit(Ascii::toLowerCase);
      case "toUpperCase" -> subject.edit(Ascii::toUpperCase);
      case "concat" -> subject.plus(in.text(call, 0));
      case "substring", "subSequence", "charAt", "lines" -> subject.part();
      case "chars", "codePoints", "toChars" -> in.foreign(call.tree());
      case "formatted" -> placeholders.format(subject, call, 0, FormatStrings.PRINTF);
      case "format", "lenientFormat" -> {
        int template = isStatic && !in.kinds.isString(call.parameterType(0)) ? 1 : 0;
        yield isStatic
            ? placeholders.format(
                in.text(call, template),
                call,
                template + 1,
                call.owner().endsWith("MessageFormat")
                    ? FormatStrings.BRACES
                    : FormatStrings.PRINTF)
            : mixed(call);
      }
      case "replace", "replaceAll", "replaceFirst" -> {
        Text replacement = in.text(call, call.size() - 1);
        Text result =
            isStatic || !call.name().equals("replace")
                ? mixed(call)
                : FormatStrings.replace(subject, in.text(call, 0), replacement);
        // Text that was escaped by hand shows it in its shape, which keeps a fix from passing it on
        // as it is.
        boolean escapes =
            !subject.isConstant()
                && replacement.shapes().stream().anyMatch(CharMatcher.anyOf("\\'\"")::matchesAnyOf);
        yield escapes ? result.or(Text.SAFE.plus(Text.of("\\"))) : result;
      }
      case "join" -> join(call, subject);
      case "matcher" -> new Value.Pair(subject, in.text(call, 0));
      case "split", "splitToList", "splitToStream", "splitAsStream" -> {
        boolean byReceiver = call.owner().endsWith("Splitter") || call.owner().endsWith("Pattern");
        Text separator =
            byReceiver
                ? subject
                : isStatic && call.size() == 1 ? Text.of(" ") : in.text(call, isStatic ? 1 : 0);
        yield split(byReceiver ? in.text(call, 0) : subject, separator, call);
      }
      case "transform" -> in.closures.apply(call.value(0), List.of(subject));
      case "appendTo" -> null;
      default -> mixed(call);
    };
  }

  /** Text made in some way from the receiver and the arguments. */
  private Text mixed(Call call) {
    Text text = in.heap.text(call.receiver());
    for (int i = 0; i < call.size(); i++) {
      Type type = call.parameterType(i);
      if (!in.kinds.is(type, "java.util.Locale")
          && !in.kinds.is(type, "java.nio.charset.Charset")) {
        text = text.mix(in.text(call, i));
      }
    }
    return text.mix(Text.SAFE);
  }

  private Text join(Call call, Text subject) {
    if (!call.method().isStatic()) {
      return in.sequences.flattenedForText(call, 0).joined(subject);
    }
    return call.owner().equals("java.lang.String")
        ? in.sequences.flattenedForText(call, 1).joined(subject)
        : mixed(call);
  }

  private WordList split(Text line, Text separator, Call call) {
    String by = separator.exact();
    if (Splitting.isSpace(by) || Splitting.cutsWords(by)) {
      return Splitting.cut(line.waive(in.waived), Tables.WORDS, call.tree());
    }
    return Splitting.cutAtOwn(line.waive(in.waived), by, call.tree());
  }

  /** A scanner over a string holds its words. */
  private @Nullable Value scanner(Call call) {
    return call.method().isConstructor() && in.kinds.isString(call.parameterType(0))
        ? split(in.text(call, 0), Text.of(" "), call)
        : null;
  }

  /** A loop over the matches of a pattern for words cuts a line, as {@code split} does. */
  private @Nullable Value matcher(Call call) {
    if (call.name().equals("quoteReplacement")) {
      return in.text(call, 0);
    }
    return call.name().equals("group")
            && in.loops.isRepeating()
            && call.receiver() instanceof Value.Pair(Text regex, Text line)
            && Splitting.findsWords(regex.exact())
        ? line.waive(in.waived).part().cutBy(call.tree())
        : null;
  }

  private @Nullable Value buffer(Call call, boolean joiner) {
    if (call.method().isConstructor()) {
      boolean given = call.size() > 0 && in.kinds.of(call.parameterType(0)) != TypeKinds.Kind.SAFE;
      ObjectRef buffer =
          in.heap.allocate(
              call.tree(),
              joiner
                  ? (call.size() > 1 ? in.text(call, 1) : Text.EMPTY)
                  : given ? in.text(call, 0) : Text.EMPTY);
      if (joiner) {
        buffer.cells().iterator().next().separator =
            call.size() > 1 ? in.text(call, 0).plus(in.text(call, 2)) : in.text(call, 0);
      }
      return buffer;
    }
    if (!(call.receiver() instanceof ObjectRef buffer)) {
      return null;
    }
    for (HeapObject cell : buffer.cells()) {
      Text old = Text.from(in.heap.read(cell));
      Text changed =
          switch (call.name()) {
            case "append", "write", "add", "merge" ->
                old.plus(in.text(call, 0)).plus(cell.separator);
            case "insert" ->
                Objects.equals(call.number(0), 0)
                    ? in.text(call, 1).plus(old)
                    : old.mix(in.text(call, 1));
            case "setLength" -> Objects.equals(call.number(0), 0) ? Text.EMPTY : old;
            case "appendCodePoint" -> old.plus(in.foreign(call.tree()));
            case "replace",
                "setCharAt",
                "repeat",
                "setEmptyValue",
                "reverse",
                "delete",
                "deleteCharAt" ->
                mixed(call);
            default -> old;
          };
      in.heap.write(cell, changed);
    }
    return in.kinds.of(call.type()) == TypeKinds.Kind.BUFFER
            || in.kinds.is(call.type(), "java.lang.Appendable")
        ? buffer
        : call.name().equals("toString") ? in.heap.text(buffer) : in.heap.text(buffer).part();
  }
}
