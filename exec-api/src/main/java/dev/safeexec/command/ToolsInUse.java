package dev.safeexec.command;

import java.util.List;

/** Tells whether the application uses logging or JFR. Starting either costs more than a launch. */
final class ToolsInUse {
  private static final List<String> LOGGING_LIBRARIES =
      List.of("org.slf4j", "org.apache.logging.log4j");
  private static final List<String> JDK_LOGGING =
      List.of("java.util.logging", "jdk.internal.logger");

  private static volatile boolean loggingSeen;

  private ToolsInUse() {}

  static boolean flightRecorder() {
    return hasAny(List.of("jdk.jfr.internal"));
  }

  static boolean logging() {
    if (!loggingSeen) {
      loggingSeen =
          hasAny(LOGGING_LIBRARIES)
              || hasAny(JDK_LOGGING)
              || System.getProperty("java.util.logging.config.file") != null
              || System.getProperty("java.util.logging.config.class") != null
              || Boolean.getBoolean("safeexec.log");
    }
    return loggingSeen;
  }

  @SuppressWarnings("deprecation") // Nothing else asks the boot loader without loading a class.
  private static boolean hasAny(List<String> packages) {
    for (String name : packages) {
      if (Package.getPackage(name) != null) {
        return true;
      }
    }
    return false;
  }
}
