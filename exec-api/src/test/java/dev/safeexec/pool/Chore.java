package dev.safeexec.pool;

import dev.safeexec.fork.Quick;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A task that does as it is told. It cannot be created while the file named "poison" exists. */
final class Chore implements Task<Chore.Order, String>, AutoCloseable {
  enum Act {
    ECHO,
    PID,
    THROW,
    HALT,
    SPIN,
    SLEEP,
    AWAIT_FILE,
    APPEND,
    FILL_HEAP,
    RECURSE,
    INTERRUPT,
    INFLATE,
    START_SLEEPER,
    APPEND_AT_CLOSE;

    Order of(Object text) {
      return new Order(this, text.toString());
    }

    Order now() {
      return of("");
    }
  }

  record Order(Act act, String text) {}

  private final List<long[]> hoard = new ArrayList<>();
  private String farewell;

  Chore() {
    if (Files.exists(Path.of(System.getProperty("poison", "/no/poison")))) {
      throw new IllegalStateException("poisoned");
    }
  }

  static WorkerPool.Builder<Order, String> pool(int workers) {
    return WorkerPool.of(Chore.class).workers(workers).jvmOptions(Quick.OPTIONS);
  }

  /** Runs enough short tasks that the pool starts sending tasks ahead. */
  static void warm(WorkerPool<Order, String> pool) {
    for (int i = 0; i < 300; i++) {
      pool.call(Act.ECHO.of(i));
    }
  }

  @Override
  public String run(Order order) throws Exception {
    String text = order.text;
    switch (order.act) {
      case ECHO -> {}
      case PID -> text = Long.toString(ProcessHandle.current().pid());
      case THROW -> throw new IOException(text);
      case HALT -> Runtime.getRuntime().halt(Integer.parseInt(text));
      case SPIN -> {
        append(text);
        while (true) {
          Thread.onSpinWait();
        }
      }
      case SLEEP -> Thread.sleep(Long.parseLong(text));
      case AWAIT_FILE -> {
        while (!Files.exists(Path.of(text))) {
          LockSupport.parkNanos(2_000_000);
        }
      }
      case APPEND -> append(text);
      case FILL_HEAP -> {
        while (true) {
          hoard.add(new long[100]);
        }
      }
      case RECURSE -> text = run(order) + "!";
      case INTERRUPT -> Thread.currentThread().interrupt();
      case INFLATE -> text = "x".repeat(Integer.parseInt(text));
      case START_SLEEPER -> new ProcessBuilder("sleep", text).start();
      case APPEND_AT_CLOSE -> farewell = text;
    }
    return text;
  }

  private static void append(String file) throws IOException {
    if (file != null && !file.isEmpty()) {
      try (var out = new FileOutputStream(file, true)) {
        out.write('x');
      }
    }
  }

  @Override
  public void close() throws IOException {
    append(farewell);
  }
}
