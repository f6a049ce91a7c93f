package dev.safeexec.command;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The three ways to run a command to its end, which share one set of rules. */
enum Way {
  RUN,
  RUN_ASYNC,
  SPAWN;

  /** Takes each in turn. */
  static Way inTurn(int turn) {
    return List.of(values()).get(turn % values().length);
  }

  Result finish(Command command) {
    return switch (this) {
      case RUN -> command.run();
      case RUN_ASYNC -> join(command.runAsync());
      case SPAWN -> command.spawn().waitFor();
    };
  }

  <T extends Throwable> T fails(Class<T> type, Command command) {
    return assertThrows(type, () -> finish(command));
  }

  private static Result join(CompletableFuture<Result> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
