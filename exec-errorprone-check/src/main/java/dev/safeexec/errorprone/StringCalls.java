package dev.safeexec.errorprone;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the library methods on strings, builders, paths and patterns do to text. */
final class StringCalls {
  /** Classes whose methods only compute from their receiver and arguments. */
  private static final Set<String> PURE =
      Table.words(
          """
          String CharSequence Character Objects Strings StringUtils Ascii Joiner MapJoiner Splitter Pattern
          MessageFormat URI ByteArrayInputStream StringReader
          """);

  private static final Pattern PRINTF =
      Pattern.compile("%(?:(\\d{1,4})\\$|(<))?([-#+ 0,(.\\d]*)([a-zA-Z%])");
  private static final Pattern BRACES = Pattern.compile("\\{(\\d{1,4})[^}]*}");
  private static final Set<String> SPACES =
      Table.words("\\s \\s+ \\p{Space}+ [\\s]+ \\p{Blank}+ \\h+");

  private final Interpreter in;

  StringCalls(Interpreter in) {
    this.in = in;
  }

  /** The result of a call, or null if it is not one of these. */
  @Nullable Value invoke(Call call) {
    String owner = call.method().owner.getSimpleName().toString();
    if (in.kinds.of(call.method().owner.type) == Kinds.Kind.BUFFER
        || (call.receiver() instanceof Ref
            && (owner.equals("Appendable") || owner.equals("AbstractStringBuilder")))) {
      return buffer(call, owner.equals("StringJoiner"));
    }
    if (in.kinds.of(call.method().owner.type) == Kinds.Kind.SAFE
        && !call.name().startsWith("get")) {
      return in.kinds.of(call.type()) == Kinds.Kind.TEXT
              && !(call.method().getReturnType() instanceof Type.TypeVar)
          ? Text.SAFE
          : null;
    }
    return switch (owner) {
      case "Path", "Paths", "File", "Files" -> path(call);
      case "System" -> system(call);
      case "StringTokenizer" -> tokenizer(call);
      case "CharMatcher" -> call.name().endsWith("hitespace") ? Text.of(" ") : null;
      case "Matcher" -> call.name().equals("quoteReplacement") ? text(call, 0) : null;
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
      case "concat" -> subject.plus(text(call, 0));
      case "substring", "subSequence", "charAt", "lines" -> subject.part();
      case "chars", "codePoints", "toChars" -> in.foreign(call.tree());
      case "formatted" -> format(subject, call, 0, PRINTF);
      case "format", "lenientFormat" -> {
        int template = isStatic && !in.kinds.isString(call.parameterType(0)) ? 1 : 0;
        yield isStatic
            ? format(
                text(call, template),
                call,
                template + 1,
                call.owner().endsWith("MessageFormat") ? BRACES : PRINTF)
            : mixed(call);
      }
      case "replace", "replaceAll", "replaceFirst" -> {
        Text replacement = text(call, call.size() - 1);
        Text result =
            isStatic || !call.name().equals("replace")
                ? mixed(call)
                : replace(subject, text(call, 0), replacement);
        // Text that was escaped by hand shows it in its shape, which keeps a fix from passing it on
        // as it is.
        boolean escapes =
            !subject.isConstant()
                && replacement.shapes().stream().anyMatch(CharMatcher.anyOf("\\'\"")::matchesAnyOf);
        yield escapes ? result.or(Text.SAFE.plus(Text.of("\\"))) : result;
      }
      case "join" -> join(call, subject);
      case "matcher" -> new Value.Pair(subject, text(call, 0));
      case "split", "splitToList", "splitToStream", "splitAsStream" -> {
        boolean byReceiver = call.owner().endsWith("Splitter") || call.owner().endsWith("Pattern");
        Text separator =
            byReceiver
                ? subject
                : isStatic && call.size() == 1 ? Text.of(" ") : text(call, isStatic ? 1 : 0);
        yield split(byReceiver ? text(call, 0) : subject, separator, call);
      }
      case "transform" -> in.closures.apply(call.value(0), List.of(subject));
      case "appendTo" -> null;
      default -> mixed(call);
    };
  }

  private Text text(Call call, int index) {
    return in.heap.text(call.value(index));
  }

  /** Text made in some way from the receiver and the arguments. */
  private Text mixed(Call call) {
    Text text = in.heap.text(call.receiver());
    for (int i = 0; i < call.size(); i++) {
      Type type = call.parameterType(i);
      if (!in.kinds.is(type, "java.util.Locale")
          && !in.kinds.is(type, "java.nio.charset.Charset")) {
        text = text.mix(text(call, i));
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

  private Text format(Text template, Call call, int first, Pattern placeholder) {
    boolean listed = call.spread() || call.size() <= first;
    String source = template.exact();
    if (source == null || !listed) {
      Text values = Text.SAFE;
      for (int i = first; i < call.size(); i++) {
        values = values.mix(text(call, i));
      }
      boolean leads =
          template.shapes().stream()
              .anyMatch(shape -> shape.startsWith("%") || shape.startsWith("{"));
      return template.mix(leads ? values : values.notAnOption());
    }
    Text result = Text.EMPTY;
    Matcher matcher = placeholder.matcher(source);
    int end = 0;
    int next = 0;
    int index = 0;
    while (matcher.find()) {
      result = result.plus(Text.of(source.substring(end, matcher.start())));
      end = matcher.end();
      if (matcher.group().equals("%%") || matcher.group().equals("%n")) {
        result = result.plus(Text.of(matcher.group().equals("%n") ? "\n" : "%"));
        continue;
      }
      if (matcher.group(1) != null) {
        index = Integer.parseInt(matcher.group(1)) - (placeholder == PRINTF ? 1 : 0);
      } else if (matcher.group(2) == null) {
        index = next++;
      }
      char conversion = placeholder == PRINTF ? Ascii.toLowerCase(matcher.group(4).charAt(0)) : 's';
      boolean digits = "sc".indexOf(conversion) < 0;
      result = result.plus(digits ? Text.SAFE : text(call, first + index));
    }
    return result.plus(Text.of(source.substring(end)));
  }

  private static Text replace(Text subject, Text target, Text replacement) {
    String old = target.exact();
    if (old == null || old.isEmpty() || subject.shapes().size() > 1) {
      return subject.mix(replacement);
    }
    String shape = subject.shapes().iterator().next();
    Text result = null;
    for (String piece : Splitter.on(old).split(shape)) {
      result = result == null ? Text.of(piece) : result.plus(replacement).plus(Text.of(piece));
    }
    // The unknown stretches of the subject keep their origins, and may hold the target too.
    Text edited = Objects.requireNonNull(result);
    Text inHoles =
        shape.indexOf(Text.HOLE) < 0 ? Text.SAFE : subject.mix(replacement.notAnOption());
    return new Text(edited.shapes(), inHoles.mix(edited).origins(), null);
  }

  private Words split(Text line, Text separator, Call call) {
    String by = separator.exact();
    if (isSpace(by)) {
      return cut(line.waive(in.waived), Table.WORDS, call.tree());
    }
    // Another separator cuts a command line if the code itself put it between the words.
    String literal = by == null ? "" : by.replace("\\", "");
    return !literal.isEmpty() && line.shapes().stream().anyMatch(shape -> shape.contains(literal))
        ? cut(line.waive(in.waived), Splitter.on(literal), call.tree())
        : Words.anyOf(line.part().inBulk());
  }

  /** Whether a separator, or a regular expression for one, is white space. */
  static boolean isSpace(@Nullable String separator) {
    return separator != null
        && (SPACES.contains(separator) || separator.matches("\\[? [\\s\\\\tnrf]*]?\\+?"));
  }

  /** The words of a line. Those with non-constant text may each be several. */
  static Words cut(Text line, Splitter separator, @Nullable Tree splitter) {
    Words all = null;
    for (String shape : line.shapes()) {
      Words words = Words.EMPTY;
      for (String token : separator.split(shape)) {
        boolean loose = token.indexOf(Text.HOLE) >= 0 && line.origins().containsKey(Rule.SPLIT);
        Text text = line.part().as(token);
        words = words.plus(loose ? Word.many(text.cutBy(splitter)) : Word.one(text));
      }
      all = all == null ? words : all.or(words);
    }
    return Objects.requireNonNull(all);
  }

  private @Nullable Value tokenizer(Call call) {
    if (call.method().isConstructor()) {
      return split(text(call, 0), call.size() == 1 ? Text.of(" ") : text(call, 1), call);
    }
    Text token = Text.from(in.heap.words(call.receiver()).element());
    return in.loops.isRepeating() ? token : token.cutBy(null);
  }

  private @Nullable Value buffer(Call call, boolean joiner) {
    if (call.method().isConstructor()) {
      boolean given = call.size() > 0 && in.kinds.of(call.parameterType(0)) != Kinds.Kind.SAFE;
      Ref buffer =
          in.heap.allocate(
              call.tree(),
              joiner
                  ? (call.size() > 1 ? text(call, 1) : Text.EMPTY)
                  : given ? text(call, 0) : Text.EMPTY);
      if (joiner) {
        buffer.cells().iterator().next().separator =
            call.size() > 1 ? text(call, 0).plus(text(call, 2)) : text(call, 0);
      }
      return buffer;
    }
    if (!(call.receiver() instanceof Ref buffer)) {
      return null;
    }
    for (Cell cell : buffer.cells()) {
      Text old = Text.from(in.heap.read(cell));
      Text changed =
          switch (call.name()) {
            case "append", "write", "add", "merge" -> old.plus(text(call, 0)).plus(cell.separator);
            case "insert" ->
                Objects.equals(call.number(0), 0)
                    ? text(call, 1).plus(old)
                    : old.mix(text(call, 1));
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
    return in.kinds.of(call.type()) == Kinds.Kind.BUFFER
            || in.kinds.is(call.type(), "java.lang.Appendable")
        ? buffer
        : call.name().equals("toString") ? in.heap.text(buffer) : in.heap.text(buffer).part();
  }

  private @Nullable Value path(Call call) {
    Text subject = in.heap.text(call.receiver());
    return switch (call.name()) {
      case "toString", "getPath", "toFile", "toPath", "normalize" -> subject;
      case "new", "of", "get" -> {
        Text whole = in.sequences.flattenedForText(call, 0).joined(Text.of("/"));
        yield call.size() > 1 ? whole.notAnOption() : whole;
      }
      case "resolve", "resolveSibling" ->
          subject.plus(Text.of("/")).plus(text(call, 0)).notAnOption();
      case "getAbsolutePath",
          "getAbsoluteFile",
          "toAbsolutePath",
          "getCanonicalPath",
          "getCanonicalFile",
          "toRealPath",
          "toUri",
          "toURI" ->
          subject.shapes().stream().allMatch(shape -> shape.startsWith("/"))
              ? subject
              : Text.of("/")
                  .plus(
                      subject.isConstant()
                          ? in.foreign(call.tree()).plus(Text.of("/")).plus(subject)
                          : subject);
      case "getName", "getFileName" -> subject.part();
      case "getParent", "getParentFile" -> subject.mix(Text.SAFE);
      case "createTempFile", "createTempDirectory" -> Text.of("/").plus(in.foreign(call.tree()));
      default -> null;
    };
  }

  private @Nullable Value system(Call call) {
    String key = Strings.nullToEmpty(text(call, 0).exact());
    Text setting = in.foreign(call.tree());
    return switch (call.name()) {
      case "lineSeparator" -> Text.of("\n");
      case "getenv" ->
          key.equals("SHELL")
              ? setting.plus(Text.of("/sh"))
              : key.equalsIgnoreCase("ComSpec") ? setting.plus(Text.of("/cmd")) : null;
      case "getProperty" -> {
        boolean directory = key.endsWith(".home") || key.endsWith("dir");
        yield key.endsWith(".separator")
            ? Text.SAFE
            : Value.join(directory ? setting.notAnOption() : setting, call.value(1));
      }
      default -> null;
    };
  }
}
