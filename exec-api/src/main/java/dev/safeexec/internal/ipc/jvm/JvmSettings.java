package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import dev.safeexec.internal.ipc.link.QueueLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the caller chose on a builder. A null stands for "as in this JVM". */
public record JvmSettings(
    @Nullable Path javaHome,
    List<String> options,
    List<String> args,
    @Nullable List<Path> classPath,
    List<Path> addedClassPath,
    List<UnaryOperator<Command>> adjustments,
    QueueLimits limits,
    Duration startTimeout) {

  /** Adjusts the command ahead of the caller's adjustments, so that those prevail. */
  public JvmSettings withDefaults(UnaryOperator<Command> defaults) {
    List<UnaryOperator<Command>> all = new ArrayList<>(adjustments);
    all.add(0, defaults);
    return new JvmSettings(
        javaHome, options, args, classPath, addedClassPath, all, limits, startTimeout);
  }

  /** Adjusts the command after the caller's adjustments, so that it sees and overrides those. */
  public JvmSettings withOverride(UnaryOperator<Command> override) {
    List<UnaryOperator<Command>> all = new ArrayList<>(adjustments);
    all.add(override);
    return new JvmSettings(
        javaHome, options, args, classPath, addedClassPath, all, limits, startTimeout);
  }

  /** Adds JVM options ahead of the caller's, so that those prevail. */
  public JvmSettings withDefaultOptions(List<String> defaults) {
    List<String> all = new ArrayList<>(defaults);
    all.addAll(options);
    return new JvmSettings(
        javaHome, all, args, classPath, addedClassPath, adjustments, limits, startTimeout);
  }

  /** Replaces the limits of the link. */
  public JvmSettings withLimits(QueueLimits other) {
    return new JvmSettings(
        javaHome, options, args, classPath, addedClassPath, adjustments, other, startTimeout);
  }
}
