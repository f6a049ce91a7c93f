package dev.safeexec.internal.os.linux.spawn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.linux.libc.Libc;
import dev.safeexec.internal.os.linux.libc.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JVM's environment as bytes, since {@code System.getenv} decodes it with loss. */
public final class Environment {
  private final List<byte[]> entries = new ArrayList<>();
  private final List<String> names = new ArrayList<>();

  /** Holds the array at {@link #inherited}, for as long as this object lives. */
  private final Scratch block;

  /** Copies the environment as it is now. */
  public Environment(Libc libc) {
    for (long slot = libc.environ(); slot != 0; slot += Long.BYTES) {
      long pointer = libc.view(slot, Long.BYTES).getLong(0);
      if (pointer == 0) {
        break;
      }
      byte[] entry = new byte[libc.call(Libc.Function.strlen, pointer, 0, 0, 0, 0, 0)];
      libc.view(pointer, entry.length).get(entry);
      int equals = 0;
      while (equals < entry.length && entry[equals] != '=') {
        equals++;
      }
      if (equals < entry.length) {
        entries.add(entry);
        names.add(new String(entry, 0, equals, UTF_8));
      }
    }
    block = Scratch.take(Math.toIntExact(Scratch.sizeOf(entries)));
    block.strings(entries);
  }

  /** Returns the address of the unchanged environment. */
  long inherited() {
    return block.address;
  }

  /** Returns the value of PATH, if it is set. */
  public @Nullable OsString path() {
    int index = names.indexOf("PATH");
    if (index < 0) {
      return null;
    }
    byte[] entry = entries.get(index);
    return OsString.of(Arrays.copyOfRange(entry, "PATH=".length(), entry.length));
  }

  /** Returns a child's entries, or null if they are the inherited ones. */
  @Nullable List<byte[]> entriesFor(ProcessSpec spec) {
    Set<String> kept = spec.keptVariables();
    Map<String, @Nullable OsString> changes = spec.variables();
    if (kept == null && changes.isEmpty()) {
      return null;
    }
    List<byte[]> result = new ArrayList<>(entries.size() + changes.size());
    for (int i = 0; i < entries.size(); i++) {
      String name = names.get(i);
      if ((kept == null || kept.contains(name)) && !changes.containsKey(name)) {
        result.add(entries.get(i));
      }
    }
    for (Map.Entry<String, @Nullable OsString> change : changes.entrySet()) {
      OsString value = change.getValue();
      if (value != null) {
        byte[] name = change.getKey().getBytes(UTF_8);
        byte[] entry = Arrays.copyOf(name, name.length + 1 + value.bytes().length);
        entry[name.length] = '=';
        System.arraycopy(value.bytes(), 0, entry, name.length + 1, value.bytes().length);
        result.add(entry);
      }
    }
    return result;
  }
}
