package dev.safeexec.internal.ipc.link;

import java.nio.charset.Charset;

/** The {@code java} launcher reads arguments in the locale's charset; on Windows, the ANSI page. */
public final class LauncherText {
  /** That charset. */
  public static final Charset CHARSET =
      Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

  private LauncherText() {}

  /** Tells whether text would reach the JVM unchanged. */
  public static boolean canHold(String text) {
    return new String(text.getBytes(CHARSET), CHARSET).equals(text);
  }
}
