package dev.safeexec.internal.ipc.jvm;

import static dev.safeexec.internal.base.Times.MILLISECOND;
import static dev.safeexec.internal.base.Times.SECOND;

import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.ipc.link.Flag;
import dev.safeexec.internal.ipc.link.Link;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets a fork outlast a signal that its parent got too. systemd sends SIGTERM to every process of a
 * service, and a terminal sends SIGINT to all in the foreground; the parent's shutdown hook may
 * then want its workers to finish.
 *
 * <p>So a signalled fork asks its parent. If that is shutting down, the fork carries on until the
 * parent ends it. If not, the signal was meant for the fork alone, and has its usual effect.
 */
final class SharedSignals implements InvocationHandler {
  /** How much later than the fork the parent may be signalled. */
  private static final long TOGETHER_NANOS = 500 * MILLISECOND;

  private static final long ANSWER_NANOS = 10 * SECOND;
  private static final long POLL_NANOS = 10 * MILLISECOND;

  private final Link link;
  private final CompletableFuture<Object> usualHandler = new CompletableFuture<>();

  private SharedSignals(Link link) {
    this.link = link;
  }

  /** The parent's half: returns the flag to raise. */
  static Flag answer() {
    long start = System.nanoTime();
    do {
      try {
        // The JDK tells of a shutdown only by refusing to change the hooks.
        Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      } catch (IllegalStateException shuttingDown) {
        return Flag.IGNORE_SIGNALS;
      }
      LockSupport.parkNanos(POLL_NANOS);
    } while (Times.left(TOGETHER_NANOS, start) > 0);
    return Flag.OBEY_SIGNALS;
  }

  /** The fork's half. It goes by reflection, since javac warns of every use of the class. */
  static void install(Link link) {
    for (String name : List.of("TERM", "INT", "HUP")) {
      try {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        SharedSignals asker = new SharedSignals(link);
        Object proxy =
            Proxy.newProxyInstance(
                SharedSignals.class.getClassLoader(), new Class<?>[] {handler}, asker);
        Object which = signal.getConstructor(String.class).newInstance(name);
        asker.usualHandler.complete(
            signal.getMethod("handle", signal, handler).invoke(null, which, proxy));
      } catch (ReflectiveOperationException cannotBeHandled) {
        // As with -Xrs, or SIGHUP on Windows. The signal has its usual effect.
      }
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
    if (!method.getName().equals("handle")) {
      return method.invoke(this, args);
    }
    link.raise(Flag.SIGNALLED);
    long start = System.nanoTime();
    while (!link.awaitRaised(Flag.OBEY_SIGNALS, POLL_NANOS)
        && !link.gone()
        && Times.left(ANSWER_NANOS, start) > 0) {
      if (link.raised(Flag.IGNORE_SIGNALS)) {
        return null;
      }
    }
    return method.invoke(usualHandler.join(), args);
  }
}
