package dev.safeexec.internal.net;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.net.ProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.spi.SelectorProvider;

/** The listening socket that a child was given as its stdin. */
public final class InheritedListener {
  private InheritedListener() {}

  /** Returns the option without which the child's output ends when it closes the listener. */
  public static String jvmOption() {
    Module library = InheritedListener.class.getModule();
    return "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
        + (library.isNamed() ? "," + library.getName() : "");
  }

  /** Returns the listener, and makes stdin the null device so that no grandchild inherits it. */
  public static ServerSocketChannel take() throws IOException {
    if (!(System.inheritedChannel() instanceof ServerSocketChannel inherited)) {
      throw new IOException("Stdin is not the listening socket.");
    }
    // The channel has a copy of the descriptor. The JDK reopens a closed stdin on the null device.
    System.in.close();
    System.setIn(InputStream.nullInputStream());
    return plain(inherited);
  }

  /**
   * Closing the JDK's inherited channel also points stdout and stderr at the null device, and all
   * that is logged while draining would vanish. An ordinary channel on its descriptor does not.
   */
  private static ServerSocketChannel plain(ServerSocketChannel inherited) {
    try {
      Class<?> ordinary = inherited.getClass().getSuperclass();
      Constructor<?> constructor =
          ordinary.getDeclaredConstructor(
              SelectorProvider.class, ProtocolFamily.class, FileDescriptor.class, boolean.class);
      Field family = ordinary.getDeclaredField("family");
      Field descriptor = ordinary.getDeclaredField("fd");
      AccessibleObject.setAccessible(
          new AccessibleObject[] {constructor, family, descriptor}, true);
      return (ServerSocketChannel)
          constructor.newInstance(
              inherited.provider(), family.get(inherited), descriptor.get(inherited), true);
    } catch (ReflectiveOperationException | InaccessibleObjectException otherJdk) {
      return inherited;
    }
  }
}
