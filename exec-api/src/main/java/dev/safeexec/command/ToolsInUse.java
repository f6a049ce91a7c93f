package dev.safeexec.command;

import java.lang.reflect.Field;
import java.util.List;

/** Tells whether the application uses logging or JFR. Starting either costs more than a launch. */
final class ToolsInUse {
  private static final List<String> LOGGING_LIBRARIES =
      List.of("org.slf4j", "org.apache.logging.log4j");
  private static final List<String> JDK_LOGGING =
      List.of("java.util.logging.LogManager", "jdk.internal.logger.LazyLoggers");

  /** The last JDK that can be asked whether a class has been initialized. */
  private static final int LAST_WITH_INITIALIZATION_CHECK = 21;

  private static volatile boolean loggingSeen;

  private ToolsInUse() {}

  static boolean flightRecorder() {
    return hasPackage("jdk.jfr.internal");
  }

  static boolean logging() {
    if (!loggingSeen && lookForLogging()) {
      loggingSeen = true;
    }
    return loggingSeen;
  }

  private static boolean lookForLogging() {
    for (String name : LOGGING_LIBRARIES) {
      if (hasPackage(name)) {
        return true;
      }
    }
    for (String name : JDK_LOGGING) {
      if (hasPackage(name.substring(0, name.lastIndexOf('.'))) && mayBeInitialized(name)) {
        return true;
      }
    }
    return System.getProperty("java.util.logging.config.file") != null
        || System.getProperty("java.util.logging.config.class") != null
        || Boolean.getBoolean("safeexec.log");
  }

  @SuppressWarnings("deprecation") // Nothing else asks the boot loader without loading a class.
  private static boolean hasPackage(String name) {
    return Package.getPackage(name) != null;
  }

  /** JDK 17 lists every package of its class-data archive as loaded, used or not. */
  private static boolean mayBeInitialized(String className) {
    if (Runtime.version().feature() > LAST_WITH_INITIALIZATION_CHECK) {
      return true;
    }
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return Boolean.FALSE.equals(
          unsafe
              .getMethod("shouldBeInitialized", Class.class)
              .invoke(instance.get(null), Class.forName(className, false, null)));
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }
}
