package dev.safeexec.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The suite's child program. Its first argument is the scene's directory, and each further one is a
 * step, as {@code name} or {@code name=value}. It uses the JDK alone, and starts quickly.
 */
final class Actor {
  /** The file that tells every actor of a scene to leave. */
  static final String CURTAIN = "curtain";

  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
  private static final List<RandomAccessFile> LOCKS = new ArrayList<>();

  private static File scene;

  private Actor() {}

  /** Returns the command that starts a JVM as quickly as may be. */
  static List<String> java(String classPath) {
    return List.of(
        new File(new File(System.getProperty("java.home"), "bin"), "java").getPath(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-XX:-PrintWarnings",
        "-Xmx64m",
        "-cp",
        classPath);
  }

  public static void main(String[] args) throws Exception {
    scene = new File(args[0]);
    for (int i = 1; i < args.length; i++) {
      List<String> rest = List.of(args).subList(i + 1, args.length);
      int equals = args[i].indexOf('=');
      String value = args[i].substring(equals + 1);
      switch (equals < 0 ? value : args[i].substring(0, equals)) {
        case "printRest" -> {
          for (String argument : rest) {
            print(OUT, argument, '\0');
          }
          return;
        }
        // Each starts another actor, with the steps up to the matching "end".
        case "start" -> i += start(rest, Redirect.INHERIT);
        case "startQuiet" -> i += start(rest, Redirect.DISCARD);
        default -> perform(equals < 0 ? value : args[i].substring(0, equals), value);
      }
    }
  }

  private static void perform(String step, String value) throws Exception {
    switch (step) {
      case "out" -> print(OUT, value, '\n');
      case "err" -> print(new FileOutputStream(FileDescriptor.err), value, '\n');
      case "env" -> print(OUT, String.valueOf(System.getenv(value)), '\n');
      case "directory" -> print(OUT, new File("").getCanonicalPath(), '\n');
      case "exit" -> Runtime.getRuntime().halt(Integer.parseInt(value));
      case "copy" -> copy();
      case "count" -> count(Long.parseLong(value));
      case "answer" -> answer();
      case "commit" -> commit(value);
      case "touch" -> new FileOutputStream(new File(scene, value)).close();
      case "await" -> await(value);
      case "hang" -> await(CURTAIN);
      case "enter" -> enter(value);
      case "onStop" -> Runtime.getRuntime().addShutdownHook(new Hook(value));
      default -> throw new IllegalArgumentException(step);
    }
  }

  private static void print(OutputStream stream, String text, char end) throws IOException {
    stream.write(text.concat(String.valueOf(end)).getBytes(UTF_8));
  }

  /** Not {@code transferTo}, which on JDK 24 asks a pipe for its position and fails under Wine. */
  private static void copy() throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int count = System.in.read(buffer); count >= 0; count = System.in.read(buffer)) {
      OUT.write(buffer, 0, count);
    }
  }

  private static void count(long last) throws IOException {
    OutputStream buffered = new BufferedOutputStream(OUT, 1 << 16);
    for (long number = 1; number <= last; number++) {
      print(buffered, Long.toString(number), '\n');
    }
    buffered.flush();
  }

  /** Answers each line with its length, until "quit" or the end. */
  private static void answer() throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null && !line.equals("quit"); line = in.readLine()) {
      print(OUT, Integer.toString(line.length()), '\n');
    }
  }

  /** Saves its input, but only once it has seen the end. */
  private static void commit(String name) throws IOException {
    byte[] input = System.in.readAllBytes();
    try (OutputStream file = new FileOutputStream(new File(scene, name))) {
      file.write(input);
    }
  }

  private static void await(String name) {
    while (!new File(scene, name).exists()) {
      if (!name.equals(CURTAIN) && new File(scene, CURTAIN).exists()) {
        Runtime.getRuntime().halt(0);
      }
      if (!scene.exists()) {
        Runtime.getRuntime().halt(0);
      }
      LockSupport.parkNanos(20_000_000);
    }
  }

  /** Locks a file for as long as this process lives, and then says so. */
  private static void enter(String name) throws Exception {
    RandomAccessFile file = new RandomAccessFile(new File(scene, name.concat(".lock")), "rw");
    LOCKS.add(file);
    var _ = file.getChannel().lock();
    perform("touch", name);
  }

  /** Returns how many steps it has used up. */
  private static int start(List<String> steps, Redirect output) throws IOException {
    int used = 0;
    for (int depth = 1; depth > 0; used++) {
      depth += steps.get(used).startsWith("start") ? 1 : steps.get(used).equals("end") ? -1 : 0;
    }
    List<String> command = new ArrayList<>(java(System.getProperty("java.class.path")));
    command.addAll(List.of(Actor.class.getName(), scene.getPath()));
    command.addAll(steps.subList(0, used - 1));
    new ProcessBuilder(command).redirectOutput(output).redirectError(output).start();
    return used;
  }

  /** Performs one step when the JVM is asked to end. */
  private static final class Hook extends Thread {
    private final String[] step;

    Hook(String step) {
      this.step = step.split("=", 2);
    }

    @Override
    public void run() {
      try {
        perform(step[0], step[step.length - 1]);
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
