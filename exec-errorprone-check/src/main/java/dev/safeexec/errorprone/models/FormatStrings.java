package dev.safeexec.errorprone.models;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.safeexec.errorprone.analysis.Call;
import dev.safeexec.errorprone.analysis.Interpreter;
import dev.safeexec.errorprone.values.Text;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the placeholders of a format or a template. */
final class FormatStrings {
  static final Pattern PRINTF =
      Pattern.compile("%(?:(\\d{1,4})\\$|(<))?([-#+ 0,(.\\d]*)([a-zA-Z%])");

  static final Pattern BRACES = Pattern.compile("\\{(\\d{1,4})[^}]*}");

  private final Interpreter in;

  FormatStrings(Interpreter in) {
    this.in = in;
  }

  Text format(Text template, Call call, int first, Pattern placeholder) {
    boolean listed = call.spread() || call.size() <= first;
    String source = template.exact();
    if (source == null || !listed) {
      Text values = Text.SAFE;
      for (int i = first; i < call.size(); i++) {
        values = values.mix(in.text(call, i));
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
      result = result.plus(digits ? Text.SAFE : in.text(call, first + index));
    }
    return result.plus(Text.of(source.substring(end)));
  }

  static Text replace(Text subject, Text target, Text replacement) {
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
    return new Text(edited.shapes(), inHoles.mix(edited).origins());
  }
}
