package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Saves and restores the modes of the JVM's terminal with {@code stty}, for want of native calls.
 */
public final class SttyModes implements SharedTerminal.Modes {
  /** The JVM's terminal, for an engine that has no native calls. */
  public static final SharedTerminal TERMINAL = new SharedTerminal(new SttyModes());

  private static final File DEVICE = new File("/dev/tty");

  private @Nullable String saved;

  private SttyModes() {}

  @Override
  public boolean save() {
    try {
      new FileInputStream(DEVICE).close();
    } catch (IOException noTerminal) {
      return false;
    }
    saved = run("stty", "-g");
    return true;
  }

  @Override
  public void restore() {
    if (saved != null && !saved.equals(run("stty", "-g")) && !isInBackground()) {
      run("stty", saved);
    }
  }

  /** There, changing the modes would suspend the JVM's whole group. */
  private static boolean isInBackground() {
    String self = Long.toString(ProcessHandle.current().pid());
    String groups = run("ps", "-o", "pgid=", "-o", "tpgid=", "-p", self);
    String[] ownAndForeground = groups == null ? new String[0] : groups.split("\\s+", -1);
    return ownAndForeground.length == 2 && !ownAndForeground[0].equals(ownAndForeground[1]);
  }

  /** Returns a system program's one line of output, or null if it failed. */
  @CanIgnoreReturnValue
  private static @Nullable String run(String program, String... arguments) {
    try {
      List<String> argv = new ArrayList<>(List.of(arguments));
      argv.add(0, UnixLookup.find(OsString.of(program), Map.of(), null).toString());
      Process process =
          new ProcessBuilder(argv)
              .redirectInput(DEVICE)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try (InputStream output = process.getInputStream()) {
        String line = new String(output.readAllBytes(), ISO_8859_1).strip();
        return process.onExit().join().exitValue() == 0 ? line : null;
      }
    } catch (IOException | LaunchException unavailable) {
      return null;
    }
  }
}
