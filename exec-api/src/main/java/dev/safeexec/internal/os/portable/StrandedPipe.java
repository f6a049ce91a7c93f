package dev.safeexec.internal.os.portable;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Field;

/**
 * Closes the pipe that {@code startPipeline} leaves open for good when a later stage fails to
 * start. The JDK keeps it in that stage's redirect, where no supported API reaches.
 */
final class StrandedPipe {
  private StrandedPipe() {}

  static void close(ProcessBuilder builder) {
    ProcessBuilder.Redirect input = builder.redirectInput();
    try {
      Field descriptor = input.getClass().getDeclaredField("fd");
      Class<?> type = Class.forName("sun.misc.Unsafe");
      Field instance = type.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      Object unsafe = instance.get(null);
      Object offset = type.getMethod("objectFieldOffset", Field.class).invoke(unsafe, descriptor);
      if (type.getMethod("getObject", Object.class, long.class).invoke(unsafe, input, offset)
          instanceof FileDescriptor pipe) {
        new FileInputStream(pipe).close();
      }
    } catch (ReflectiveOperationException | IOException noSuchPipe) {
      // The stage was never reached, or this JDK keeps it elsewhere. The launch's failure stands.
    }
  }
}
