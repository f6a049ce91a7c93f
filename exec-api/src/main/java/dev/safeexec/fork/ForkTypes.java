package dev.safeexec.fork;

import dev.safeexec.command.Result;
import dev.safeexec.internal.ipc.codec.Types;
import dev.safeexec.internal.ipc.jvm.ForkApi;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import dev.safeexec.internal.ipc.memory.Lease;
import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives this package's types to the packages below, which do not name them. It has no state. */
final class ForkTypes implements ForkApi {
  /** Compared by name, so that a JVM which shares no memory never loads the class. */
  private static final String SHARED_MEMORY = ForkTypes.class.getPackageName() + ".SharedMemory";

  @Override
  public ForkException failed(String text, @Nullable Throwable cause) {
    return new ForkException(text, cause);
  }

  @Override
  public ForkTimeoutException timedOut(String text) {
    return new ForkTimeoutException(text);
  }

  @Override
  public ChannelClosedException closed(String text) {
    return new ChannelClosedException(text);
  }

  @Override
  public ForkExitException exited(String text, Result result, @Nullable Throwable cause) {
    return new ForkExitException(text, result, cause);
  }

  @Override
  public RemoteFailure remote(ExceptionReport report) {
    ExceptionReport cause = report.cause();
    return new RemoteFailure(
        report.className(),
        report.message(),
        report.frames(),
        cause == null ? null : remote(cause));
  }

  @Override
  public MessageException badMessage(String text, @Nullable Throwable cause) {
    return new MessageException(text, cause);
  }

  @Override
  public JvmSettings settingsOf(Object builder) {
    return ((ForkSettings<?>) builder).snapshot();
  }

  @Override
  public List<Class<?>> codecsNamedOn(Class<?> annotated) {
    UseCodec annotation = annotated.getAnnotation(UseCodec.class);
    return annotation == null ? List.of() : List.of(annotation.value());
  }

  @Override
  public Type typeServedBy(Class<?> codec) {
    return Types.arguments(codec, Codec.class)[0];
  }

  @Override
  @SuppressWarnings("unchecked") // It is given only values of the type that it serves.
  public UserCodec asCodec(Object instance) {
    return new CodecAdapter((Codec<Object>) instance);
  }

  @Override
  public boolean isMemoryHandle(Class<?> type) {
    return type.getName().equals(SHARED_MEMORY);
  }

  @Override
  public Object newMemoryHandle(Region region) {
    return new SharedMemory(region);
  }

  @Override
  public Lease leaseOf(Object handle) {
    return ((SharedMemory) handle).lease();
  }

  private record CodecAdapter(Codec<Object> codec) implements UserCodec {
    @Override
    public byte[] encode(Object value) throws IOException {
      return codec.encode(value);
    }

    @Override
    public Object decode(byte[] bytes) throws IOException {
      return codec.decode(bytes);
    }

    @Override
    public String version() {
      return codec.version();
    }
  }
}
