package dev.safeexec.command;

import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.run.settings.Chain;
import dev.safeexec.internal.run.settings.Setting;
import dev.safeexec.internal.run.settings.StageSettings;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import dev.safeexec.validate.ArgumentRejectedException;
import dev.safeexec.validate.Policy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One program of a command: its settings, and those that are applied just before each launch.
 *
 * @param sandboxes each one narrows the others
 */
record CommandStage(
    StageSettings settings,
    List<Policy> policies,
    List<Sandbox> sandboxes,
    @Nullable Limits limits) {
  CommandStage(OsString program) {
    this(StageSettings.of(program), List.of(), List.of(), null);
  }

  <T> CommandStage with(Setting<T> setting, @Nullable T value) {
    return new CommandStage(settings.with(setting, value), policies, sandboxes, limits);
  }

  <T> CommandStage plus(Setting<Chain<T>> setting, List<T> more) {
    return with(setting, settings.get(setting).plus(more));
  }

  CommandStage plus(Policy policy) {
    return new CommandStage(settings, append(policies, policy), sandboxes, limits);
  }

  CommandStage plus(Sandbox sandbox) {
    return new CommandStage(settings, policies, append(sandboxes, sandbox), limits);
  }

  CommandStage plus(Limits more) {
    Limits both = limits == null ? more : Confinement.tighter(limits, more);
    return new CommandStage(settings, policies, sandboxes, both);
  }

  static <T> List<T> append(List<T> list, T item) {
    List<T> longer = new ArrayList<>(list);
    longer.add(item);
    return List.copyOf(longer);
  }

  /** Returns the settings to launch with, as the policies let them through. */
  StageSettings approved() {
    StageSettings approved = settings;
    for (Policy policy : policies) {
      approved = apply(policy, approved);
    }
    if (!sandboxes.isEmpty()) {
      approved = approved.with(Setting.SANDBOX, Confinement.spec(sandboxes));
    }
    return limits == null ? approved : approved.with(Setting.LIMITS, Confinement.spec(limits));
  }

  private static StageSettings apply(Policy policy, StageSettings settings) {
    for (OsString word : settings.argv()) {
      if (!Arrays.equals(OsString.of(word.text()).bytes(), word.bytes())) {
        throw new ArgumentRejectedException(
            "A policy cannot check a path whose name is not valid UTF-8. Rename the file.");
      }
    }
    List<OsString> checked =
        Checks.arguments(policy.check(argv(settings), environment(settings)), 0);
    return settings
        .with(Setting.PROGRAM, checked.get(0))
        .with(Setting.ARGUMENTS, Chain.of(checked.subList(1, checked.size())));
  }

  static List<String> argv(StageSettings settings) {
    List<String> texts = new ArrayList<>();
    for (OsString word : settings.argv()) {
      texts.add(word.text());
    }
    return List.copyOf(texts);
  }

  /** Returns the variables that are set. */
  static Map<String, String> environment(StageSettings settings) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable OsString> variable : settings.variables().entrySet()) {
      OsString value = variable.getValue();
      if (value != null) {
        variables.put(variable.getKey(), value.text());
      }
    }
    return Collections.unmodifiableMap(variables);
  }
}
