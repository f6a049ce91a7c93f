package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.ipc.memory.Lease;
import dev.safeexec.internal.ipc.memory.Region;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The public types that take part in a message: users' codecs, shared memory, and the exception.
 * They are declared in a package above this one, which implements this interface.
 */
public interface MessageApi {
  /** An instance of a user's codec. */
  interface UserCodec {
    byte[] encode(Object value) throws IOException;

    Object decode(byte[] bytes) throws IOException;

    String version();
  }

  /** Returns the exception that users get for a message that cannot be written or read. */
  RuntimeException badMessage(String text, @Nullable Throwable cause);

  /** Returns the codecs that a class names in its annotation. */
  List<Class<?>> codecsNamedOn(Class<?> annotated);

  /** Returns the type whose values a codec encodes. */
  Type typeServedBy(Class<?> codec);

  /** Wraps an instance of one of {@link #codecsNamedOn}. */
  UserCodec asCodec(Object instance);

  /** Tells whether this is the class of users' handles on shared memory. */
  boolean isMemoryHandle(Class<?> type);

  /** Makes a handle that takes over the caller's hold on a region. */
  Object newMemoryHandle(Region region);

  /** Returns the hold that a handle has on its region. */
  Lease leaseOf(Object handle);
}
