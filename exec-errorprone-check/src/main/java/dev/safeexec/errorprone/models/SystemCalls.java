package dev.safeexec.errorprone.models;

import com.google.common.base.Strings;
import dev.safeexec.errorprone.analysis.Call;
import dev.safeexec.errorprone.analysis.Interpreter;
import dev.safeexec.errorprone.values.Store;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import org.jspecify.annotations.Nullable;

/** What the methods on paths, files and {@code System} do to text. */
final class SystemCalls {
  private final Interpreter in;

  SystemCalls(Interpreter in) {
    this.in = in;
  }

  @Nullable Value path(Call call) {
    Text subject = in.heap.text(call.receiver());
    return switch (call.name()) {
      case "toString", "getPath", "toFile", "toPath", "normalize" -> subject;
      case "new", "of", "get" -> {
        Text whole = in.sequences.flattenedForText(call, 0).joined(Text.of("/"));
        yield call.size() > 1 ? whole.notAnOption() : whole;
      }
      case "resolve", "resolveSibling" ->
          subject.plus(Text.of("/")).plus(in.text(call, 0)).notAnOption();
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
      case "createTempDirectory" -> Text.of("/").plus(in.foreign(call.tree()));
      case "createTempFile" -> {
        String suffix = in.text(call, in.kinds.isString(call.parameterType(0)) ? 1 : 2).exact();
        yield Text.of("/").plus(in.foreign(call.tree())).plus(Text.of(Strings.nullToEmpty(suffix)));
      }
      default -> null;
    };
  }

  @Nullable Value system(Call call) {
    String key = Strings.nullToEmpty(in.text(call, 0).exact());
    Text setting = in.foreign(call.tree());
    return switch (call.name()) {
      case "lineSeparator" -> Text.of("\n");
      case "exit" -> {
        in.heap.store = Store.DEAD;
        yield Value.NONE;
      }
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
