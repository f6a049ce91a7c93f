package dev.safeexec.command;

import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.Launch;
import dev.safeexec.internal.run.Lookup;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A command's state. Only a fresh {@link #copy} is changed, before a command takes it. */
final class Draft {
  private final List<Launch> launches = new ArrayList<>(1);

  /** For each stage. */
  private final List<List<Policy>> policies = new ArrayList<>(1);

  private List<RunListener> listeners = List.of();

  private Draft() {}

  Draft(OsString program) {
    launches.add(new Launch(program));
    policies.add(List.of());
  }

  Draft copy() {
    Draft copy = new Draft();
    copy.addStagesOf(this);
    return copy;
  }

  Draft pipeTo(Draft next) {
    if (last().stdout != null || next.launches.get(0).stdin != null) {
      throw new IllegalArgumentException(
          "pipeTo joins one command's stdout to the next one's stdin, so neither may be set.");
    }
    Draft joined = copy();
    joined.addStagesOf(next);
    return joined;
  }

  private void addStagesOf(Draft other) {
    for (Launch launch : other.launches) {
      launches.add(launch.copy());
    }
    policies.addAll(other.policies);
    for (RunListener listener : other.listeners) {
      addListener(listener);
    }
  }

  List<Launch> all() {
    return launches;
  }

  Launch last() {
    return launches.get(launches.size() - 1);
  }

  List<RunListener> listeners() {
    return listeners;
  }

  void append(List<OsString> words) {
    last().argv = concat(last().argv, words);
  }

  void appendSecret(List<OsString> words) {
    append(words);
    last().secrets = concat(last().secrets, words);
  }

  void addPolicy(Policy policy) {
    policies.replaceAll(earlier -> concat(earlier, List.of(policy)));
  }

  void addListener(RunListener listener) {
    if (!listeners.contains(listener)) {
      listeners = concat(listeners, List.of(listener));
    }
  }

  void putVariables(Map<String, @Nullable OsString> variables) {
    for (Launch launch : launches) {
      launch.variables = new LinkedHashMap<>(launch.variables);
      launch.variables.putAll(variables);
    }
  }

  void removeVariables(Set<String> names) {
    Map<String, @Nullable OsString> removals = new LinkedHashMap<>();
    for (String name : names) {
      removals.put(name, null);
    }
    putVariables(removals);
  }

  /** Returns the stages as their policies let them through. */
  List<Launch> approved() {
    List<Launch> approved = new ArrayList<>(launches);
    for (int stage = 0; stage < approved.size(); stage++) {
      for (Policy policy : policies.get(stage)) {
        approved.set(stage, apply(policy, approved.get(stage)));
      }
    }
    return approved;
  }

  private static Launch apply(Policy policy, Launch launch) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable OsString> variable : launch.variables.entrySet()) {
      OsString value = variable.getValue();
      if (value != null) {
        variables.put(variable.getKey(), value.text());
      }
    }
    for (OsString word : launch.argv) {
      if (!Arrays.equals(OsString.of(word.text()).bytes(), word.bytes())) {
        throw new ArgumentRejectedException(
            "A policy cannot check a path whose name is not valid UTF-8. Rename the file.");
      }
    }
    List<String> checked = policy.check(texts(launch.argv), variables);
    Launch result = launch.copy();
    result.argv = Checks.arguments(checked, 0);
    return result;
  }

  static List<String> texts(List<OsString> words) {
    List<String> texts = new ArrayList<>(words.size());
    for (OsString word : words) {
      texts.add(word.text());
    }
    return List.copyOf(texts);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }

  @Override
  public String toString() {
    StringJoiner names = new StringJoiner(" | ");
    for (Launch launch : launches) {
      names.add(Lookup.cautiousName(launch));
    }
    return names.toString();
  }
}
