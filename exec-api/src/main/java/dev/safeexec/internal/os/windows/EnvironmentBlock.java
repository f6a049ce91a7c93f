package dev.safeexec.internal.os.windows;

import dev.safeexec.internal.os.OsString;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a child's environment as {@code CreateProcess} takes it. */
final class EnvironmentBlock {
  private EnvironmentBlock() {}

  /**
   * Returns the entries, each ended by a NUL, and sorted by name without regard to case.
   *
   * @param kept the only inherited variables to pass on, or null for all
   * @param changes variables to set, or to remove where the value is null
   */
  static String of(
      Map<String, String> inherited,
      @Nullable Set<String> kept,
      Map<String, @Nullable OsString> changes) {
    Map<String, String> all = new TreeMap<>();
    for (Map.Entry<String, String> variable : inherited.entrySet()) {
      all.put(key(variable.getKey()), variable.getKey() + '=' + variable.getValue());
    }
    Map<String, String> entries = kept == null ? all : new TreeMap<>();
    for (String name : kept == null ? Set.<String>of() : kept) {
      String entry = all.get(key(name));
      if (entry != null) {
        entries.put(key(name), entry);
      }
    }
    for (Map.Entry<String, @Nullable OsString> change : changes.entrySet()) {
      OsString value = change.getValue();
      if (value == null) {
        entries.remove(key(change.getKey()));
      } else {
        entries.put(key(change.getKey()), change.getKey() + '=' + value.text());
      }
    }
    // Without it, sockets and random numbers fail in the child. The JDK adds it too.
    entries.putIfAbsent("SYSTEMROOT", "SystemRoot=" + WindowsProgram.systemRoot());
    return String.join("\0", entries.values()) + '\0';
  }

  /** Windows raises each character by itself, so that a sharp s never becomes two letters. */
  private static String key(String name) {
    char[] raised = name.toCharArray();
    for (int i = 0; i < raised.length; i++) {
      raised[i] = Character.toUpperCase(raised[i]);
    }
    return new String(raised);
  }
}
