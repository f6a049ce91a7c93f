package dev.safeexec.internal.os.portable;

import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.windows.JdkQuoting;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes a {@link ProcessBuilder} that delivers a spec exactly, or refuses. */
final class ProcessBuilders {
  static final boolean WINDOWS = File.separatorChar == '\\';

  static final File NULL_DEVICE = new File(WINDOWS ? "NUL" : "/dev/null");

  /** What the JDK encodes arguments with, silently putting {@code ?} for what it cannot. */
  static final Charset CHARSET =
      Charset.forName(System.getProperty("sun.jnu.encoding", "US-ASCII"));

  private ProcessBuilders() {}

  static ProcessBuilder of(ProcessSpec spec) throws LaunchException {
    List<String> argv = new ArrayList<>(spec.argv().size());
    argv.add(exact(OsString.of(spec.program()), "the program's path"));
    for (int i = 1; i < spec.argv().size(); i++) {
      OsString word = spec.argv().get(i);
      argv.add(word.isAscii() ? word.text() : exact(word, "argument " + i));
    }
    ProcessBuilder builder = new ProcessBuilder(WINDOWS ? JdkQuoting.command(spec) : argv);
    Path directory = spec.directory();
    if (directory != null) {
      builder.directory(new File(exact(OsString.of(directory), "the working directory")));
    }
    if (spec.keptVariables() != null || !spec.variables().isEmpty()) {
      edit(builder.environment(), spec);
    }
    builder.redirectInput(redirect(spec.streams().get(0), true));
    builder.redirectOutput(redirect(spec.streams().get(1), false));
    Redirect stderr = spec.streams().get(2);
    return stderr == Redirect.Simple.MERGE
        ? builder.redirectErrorStream(true)
        : builder.redirectError(redirect(stderr, false));
  }

  /** In place, since an entry that is left alone keeps its original bytes. */
  private static void edit(Map<String, String> environment, ProcessSpec spec)
      throws LaunchException {
    Set<String> kept = spec.keptVariables();
    if (kept != null) {
      Set<String> names = new TreeSet<>(WINDOWS ? String.CASE_INSENSITIVE_ORDER : null);
      names.addAll(kept);
      environment.keySet().retainAll(names);
    }
    for (Map.Entry<String, @Nullable OsString> change : spec.variables().entrySet()) {
      String name = exact(OsString.of(change.getKey()), "the name of an environment variable");
      if (WINDOWS) {
        environment.keySet().removeIf(name::equalsIgnoreCase);
      }
      OsString value = change.getValue();
      if (value == null) {
        environment.remove(name);
      } else {
        environment.put(name, exact(value, "the variable " + name));
      }
    }
  }

  /** Returns the text that the JDK will turn into the word's bytes. */
  private static String exact(OsString word, String what) throws LaunchException {
    if (WINDOWS || word.isAscii()) {
      return word.text();
    }
    String text = new String(word.bytes(), CHARSET);
    if (!Arrays.equals(text.getBytes(CHARSET), word.bytes())) {
      throw unencodable(what);
    }
    return text;
  }

  private static LaunchException unencodable(String what) {
    return LaunchException.refused(
        what
            + " would not arrive exactly, because the portable engine is bound to this JVM's encoding ("
            + CHARSET
            + "). Start the JVM in a UTF-8 locale, such as LC_ALL=C.UTF-8.");
  }

  private static ProcessBuilder.Redirect redirect(Redirect redirect, boolean input)
      throws LaunchException {
    if (redirect == Redirect.Simple.NULL_DEVICE) {
      return input ? ProcessBuilder.Redirect.from(NULL_DEVICE) : ProcessBuilder.Redirect.DISCARD;
    } else if (redirect == Redirect.Simple.INHERIT) {
      return ProcessBuilder.Redirect.INHERIT;
    } else if (redirect instanceof Redirect.ToFile target) {
      File file = file(target.path());
      if (input) {
        return ProcessBuilder.Redirect.from(file);
      }
      return target.append()
          ? ProcessBuilder.Redirect.appendTo(file)
          : ProcessBuilder.Redirect.to(file);
    } else if (redirect instanceof Redirect.Descriptor) {
      throw LaunchException.unsupported("the portable engine cannot pass on a descriptor.");
    }
    return ProcessBuilder.Redirect.PIPE;
  }

  private static File file(Path path) throws LaunchException {
    try {
      if (Path.of(path.toString()).equals(path) || OsString.isValidUtf8(path)) {
        return path.toFile();
      }
    } catch (InvalidPathException e) {
      // The same fault as a name that comes back changed.
    }
    throw unencodable("the name of a redirected file");
  }
}
