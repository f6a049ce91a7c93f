package dev.safeexec.service;

import dev.safeexec.command.Command;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.supervise.RestartPolicy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a {@link Service.Builder} held when it was started. */
record ServiceSettings(
    Command command,
    List<Predicate<? super String>> readyLines,
    List<Integer> readyPorts,
    List<Callable<Boolean>> readyChecks,
    long startNanos,
    @Nullable Callable<Boolean> livenessCheck,
    long livenessNanos,
    RestartPolicy policy,
    List<Consumer<? super ServiceEvent>> onEvent,
    Clock clock) {

  /** How messages name it. */
  String name() {
    String label = command.label();
    return "Service " + MessageText.escape(label.isEmpty() ? command.argv().get(0) : label);
  }
}
