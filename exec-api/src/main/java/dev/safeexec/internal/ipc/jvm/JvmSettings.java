package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import dev.safeexec.internal.ipc.link.QueueLimits;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the caller chose on a builder. A null JDK or class path stands for this JVM's. */
public record JvmSettings(
    @Nullable Path javaHome,
    List<String> options,
    List<String> args,
    @Nullable List<Path> classPath,
    List<Path> addedClassPath,
    List<UnaryOperator<Command>> adjustments,
    QueueLimits limits,
    Duration startTimeout,
    List<Sandbox> sandboxes,
    @Nullable Limits resourceLimits) {

  /** Adjusts the command ahead of the caller's adjustments, so that those prevail. */
  public JvmSettings withDefaults(UnaryOperator<Command> defaults) {
    return with(options, concat(List.of(defaults), adjustments), limits);
  }

  /** Adjusts the command after the caller's adjustments. */
  public JvmSettings withLastAdjustment(UnaryOperator<Command> last) {
    return with(options, concat(adjustments, List.of(last)), limits);
  }

  /** Adds JVM options ahead of the caller's, so that those prevail. */
  public JvmSettings withDefaultOptions(List<String> defaults) {
    return with(concat(defaults, options), adjustments, limits);
  }

  /** Replaces the limits of the link. */
  public JvmSettings withLimits(QueueLimits other) {
    return with(options, adjustments, other);
  }

  private JvmSettings with(
      List<String> options, List<UnaryOperator<Command>> adjustments, QueueLimits limits) {
    return new JvmSettings(
        javaHome,
        options,
        args,
        classPath,
        addedClassPath,
        adjustments,
        limits,
        startTimeout,
        sandboxes,
        resourceLimits);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return List.copyOf(all);
  }
}
