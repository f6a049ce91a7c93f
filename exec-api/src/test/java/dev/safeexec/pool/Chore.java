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
    LEAVE_TALKER,
    PRINT_LINES,
    AWAIT_FILE_AT_CLOSE,
    APPEND_AT_CLOSE;

    Order of(Object text) {
      return new Order(this, text.toString(), "");
    }

    Order now() {
      return of("");
    }
  }

  record Order(Act act, String text, String gate) {
    /** The same, but it first waits for the file to exist. */
    Order after(Path file) {
      return new Order(act, text, file.toString());
    }
  }

  private final List<long[]> hoard = new ArrayList<>();
  private String farewell;
  private String closeGate;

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
    if (!order.gate.isEmpty()) {
      await(order.gate);
    }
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
      case AWAIT_FILE -> await(text);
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
      case LEAVE_TALKER -> {
        String talk = "while :; do printf . >&2; sleep 0.05; done";
        new ProcessBuilder("sh", "-c", talk, text).inheritIO().start();
        Runtime.getRuntime().halt(134);
      }
      case PRINT_LINES -> {
        for (int i = 0; i < 20; i++) {
          System.out.println(text.repeat(100_000));
        }
      }
      case AWAIT_FILE_AT_CLOSE -> closeGate = text;
      case APPEND_AT_CLOSE -> farewell = text;
    }
    return text;
  }

  private static void await(String file) {
    while (!Files.exists(Path.of(file))) {
      LockSupport.parkNanos(2_000_000);
    }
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
    if (closeGate != null) {
      append(closeGate + ".asked");
      await(closeGate);
    }
    append(farewell);
  }
}
