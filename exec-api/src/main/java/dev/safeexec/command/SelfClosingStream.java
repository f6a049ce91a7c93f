package dev.safeexec.command;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.Spliterator;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A stream that cleans up after its terminal operation, however that ends. A proxy covers all four
 * kinds of stream and the operations that later JDKs add; elements do not pass through it.
 */
final class SelfClosingStream implements InvocationHandler {
  private static final Set<String> NOT_THE_END =
      Set.of("iterator", "spliterator", "isParallel", "toString", "hashCode");

  private final Object delegate;
  private final Runnable cleanUp;

  private SelfClosingStream(Object delegate, Runnable cleanUp) {
    this.delegate = delegate;
    this.cleanUp = cleanUp;
  }

  @SuppressWarnings("unchecked") // The proxy stands for a stream of the same elements.
  static <T> Stream<T> of(Spliterator<T> source, Runnable cleanUp) {
    return (Stream<T>) wrap(StreamSupport.stream(source, false).onClose(cleanUp), cleanUp);
  }

  private static Object wrap(Object stream, Runnable cleanUp) {
    Class<?> type =
        stream instanceof IntStream
            ? IntStream.class
            : stream instanceof LongStream
                ? LongStream.class
                : stream instanceof DoubleStream ? DoubleStream.class : Stream.class;
    return Proxy.newProxyInstance(
        SelfClosingStream.class.getClassLoader(),
        new Class<?>[] {type},
        new SelfClosingStream(stream, cleanUp));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The very object is meant.
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] args)
      throws Throwable {
    if (args != null && method.getName().equals("equals")) {
      return proxy == args[0];
    }
    boolean intermediate = BaseStream.class.isAssignableFrom(method.getReturnType());
    try {
      Object result = method.invoke(delegate, args);
      return intermediate ? wrap(result, cleanUp) : result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      if (!intermediate && !NOT_THE_END.contains(method.getName())) {
        cleanUp.run();
      }
    }
  }
}
