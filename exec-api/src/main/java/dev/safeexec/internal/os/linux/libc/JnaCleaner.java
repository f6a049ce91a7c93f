package dev.safeexec.internal.os.linux.libc;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;

/**
 * Ends JNA's cleaner thread when it has nothing to watch. Opening a library starts it, and it would
 * hold our class loader for 30 s before it ended by itself. JNA starts another when it needs one.
 */
final class JnaCleaner {
  private JnaCleaner() {}

  static void dismissIfIdle() {
    try {
      Class<?> type = Class.forName("com.sun.jna.internal.Cleaner");
      Object cleaner = type.getMethod("getCleaner").invoke(null);
      Field thread = field(type, "cleanerThread");
      if (Modifier.isFinal(thread.getModifiers())) {
        // JNA 5.12 and 5.13 have one thread for good, which the application may depend on.
        return;
      }
      // The lock under which JNA itself starts and retires the thread.
      synchronized (field(type, "referenceQueue").get(cleaner)) {
        if (field(type, "firstCleanable").get(cleaner) == null
            && thread.get(cleaner) instanceof Thread idle) {
          thread.set(cleaner, null);
          idle.interrupt();
        }
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException closedToUs) {
      // On the module path, or in another version of JNA, the thread takes its own time.
    }
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
