package dev.safeexec.fork;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** A fork that does as it is told. */
final class Puppet implements ForkMain<Puppet.Order, String> {
  enum Act {
    ECHO,
    PRINT,
    COUNT,
    HALT,
    THROW,
    SPIN,
    HANG_IN_HOOK,
    AWAIT_FILE,
    APPEND,
    SLEEP,
    SPAWN,
    FILL_HEAP,
    PROPERTY,
    ENV,
    ARGS,
    OPTIONS,
    MAX_HEAP,
    RETURN;

    Order of(Object text) {
      return new Order(this, text.toString());
    }

    Order now() {
      return of("");
    }
  }

  record Order(Act act, String text) {}

  private static final List<long[]> HOARD = new ArrayList<>();

  static Fork.Builder<Order, String> builder() {
    return Fork.of(Puppet.class).jvmOptions(Quick.OPTIONS);
  }

  static String ask(Fork<Order, String> fork, Order order) {
    fork.send(order);
    return fork.receive();
  }

  @Override
  public void run(Channel<Order, String> parent) throws Exception {
    for (Order order : (Iterable<Order>) parent.messages()::iterator) {
      if (order.act == Act.RETURN) {
        return;
      }
      obey(parent, order.act, order.text);
    }
  }

  private static void obey(Channel<Order, String> parent, Act act, String text) throws Exception {
    switch (act) {
      case ECHO -> parent.send(text);
      case PRINT -> {
        System.out.print(text);
        System.out.flush();
        new FileOutputStream(FileDescriptor.out).write(new byte[] {0, -1, -2, '\n'});
        System.err.println(text);
      }
      case COUNT -> {
        for (int i = 0; i < Integer.parseInt(text); i++) {
          parent.send(Integer.toString(i));
        }
      }
      case HALT -> Runtime.getRuntime().halt(Integer.parseInt(text));
      case THROW -> throw new IOException(text, new ArithmeticException("the root"));
      case SPIN -> {
        parent.send("spinning");
        while (true) {
          Thread.onSpinWait();
        }
      }
      case HANG_IN_HOOK -> Runtime.getRuntime().addShutdownHook(new Thread(Puppet::hang));
      case AWAIT_FILE -> {
        parent.send("waiting");
        while (!Files.exists(Path.of(text))) {
          LockSupport.parkNanos(2_000_000);
        }
      }
      case APPEND -> {
        try (var out = new FileOutputStream(text, true)) {
          out.write('x');
        }
      }
      case SLEEP -> Thread.sleep(Long.parseLong(text));
      case SPAWN -> parent.send(Long.toString(new ProcessBuilder("sleep", text).start().pid()));
      case FILL_HEAP -> {
        while (true) {
          HOARD.add(new long[100]);
        }
      }
      case PROPERTY -> parent.send(System.getProperty(text));
      case ENV -> parent.send(System.getenv(text));
      case ARGS -> parent.args().forEach(parent::send);
      case OPTIONS ->
          parent.send(ManagementFactory.getRuntimeMXBean().getInputArguments().toString());
      case MAX_HEAP -> parent.send(Long.toString(Runtime.getRuntime().maxMemory()));
      case RETURN -> throw new AssertionError();
    }
  }

  private static void hang() {
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
