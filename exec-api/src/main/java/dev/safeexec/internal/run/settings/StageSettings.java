package dev.safeexec.internal.run.settings;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.OsString;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The settings of one program, which is one stage of a pipeline. It is immutable. */
public final class StageSettings {
  private final @Nullable Object[] values;

  private StageSettings(@Nullable Object[] values) {
    this.values = values;
  }

  /** Returns the defaults, for that program. */
  public static StageSettings of(OsString program) {
    return new StageSettings(Setting.defaults()).with(Setting.PROGRAM, program);
  }

  /** Returns a copy with one value changed; null unsets one that has no default. */
  public <T> StageSettings with(Setting<T> setting, @Nullable T value) {
    @Nullable Object[] changed = values.clone();
    changed[setting.index] = value;
    return new StageSettings(changed);
  }

  /** Returns a value that has a default. */
  public <T> T get(Setting<T> setting) {
    return Objects.requireNonNull(find(setting));
  }

  /** Returns a value, or null if it is unset. */
  @SuppressWarnings("unchecked") // Only with() stores values, and it takes a T.
  public <T> @Nullable T find(Setting<T> setting) {
    return (T) values[setting.index];
  }

  /** Returns the program and its arguments. */
  public List<OsString> argv() {
    List<OsString> argv = new ArrayList<>(1 + get(Setting.ARGUMENTS).size());
    argv.add(get(Setting.PROGRAM));
    argv.addAll(get(Setting.ARGUMENTS).toList());
    return argv;
  }

  /** Returns a new map of the last change to each variable; a null value removes it. */
  public Map<String, @Nullable OsString> variables() {
    Map<String, @Nullable OsString> variables = new LinkedHashMap<>();
    for (Variable variable : get(Setting.VARIABLES).toList()) {
      variables.put(variable.name(), variable.value());
    }
    return variables;
  }

  /** Returns the rule in force. Nothing outlives a sandbox, so there only waiting is a choice. */
  public LeftoverRule leftovers() {
    LeftoverRule rule = find(Setting.LEFTOVERS);
    rule = rule == null ? LeftoverRule.SPARE : rule;
    boolean outlives = !rule.stops() && rule != LeftoverRule.WAIT;
    if (outlives && find(Setting.SANDBOX) != null) {
      return rule.acceptsPartialOutput() ? LeftoverRule.STOP : LeftoverRule.STOP_IN_SANDBOX;
    }
    return rule;
  }

  /** Returns maxBuffer, or the most that an array holds if that is less. */
  public int bufferLimit() {
    return (int) Math.min(get(Setting.MAX_BUFFER), Integer.MAX_VALUE - (4 << 20));
  }

  /** Returns the program's name, fit for a message. */
  public String program() {
    return MessageText.escape(get(Setting.PROGRAM).text());
  }

  /** Names a program that may not exist. What follows a space may then be somebody's arguments. */
  public String cautiousName() {
    String name = program();
    int space = name.indexOf(' ', 1);
    if (space <= 0) {
      return name;
    }
    File firstWord = new File(name.substring(0, space));
    boolean spacedPath = firstWord.isAbsolute() && !firstWord.isFile() && !name.contains(" -");
    return spacedPath || new File(name).exists() ? name : name.substring(0, space) + " ...";
  }
}
