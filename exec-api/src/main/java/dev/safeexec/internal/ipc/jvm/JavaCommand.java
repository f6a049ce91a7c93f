package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import dev.safeexec.command.Sink;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The command that starts a forked JVM. */
final class JavaCommand {
  private JavaCommand() {}

  /** Writes the options to a file in {@code directory}, since one argument holds only 128 KB. */
  static Command of(JvmSpec plan, Path directory) throws IOException {
    JvmSettings settings = plan.settings();
    CodeLocation code = CodeLocation.of(plan);
    List<String> options = new ArrayList<>();
    // The JVM's own complaints, such as a heap it cannot reserve, otherwise go to stdout.
    options.add("-XX:+DisplayVMOutputToStderr");
    options.addAll(code.options());
    options.addAll(settings.options());
    Path file = Files.write(directory.resolve("options"), argumentFile(options));

    Path home = settings.javaHome();
    Path java =
        (home == null ? Path.of(System.getProperty("java.home")) : home)
            .resolve("bin")
            .resolve(File.separatorChar == '\\' ? "java.exe" : "java");
    Command command =
        Command.of(java, "@" + file)
            .args(code.main())
            .arg(directory)
            .args(plan.programs().get(0).type().getName())
            .withoutEnv("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH")
            .stdout(Sink.stream(System.out))
            .stderr(Sink.stream(System.err));
    for (UnaryOperator<Command> adjustment : settings.adjustments()) {
      command = adjustment.apply(command);
    }
    return command;
  }

  /** One quoted option a line, in the encoding that the launcher reads arguments in. */
  private static byte[] argumentFile(List<String> options) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String option : options) {
      String escaped =
          option
              .replace("\\", "\\\\")
              .replace("\"", "\\\"")
              .replace("\n", "\\n")
              .replace("\r", "\\r");
      text.append('"').append(escaped).append("\"\n");
    }
    Charset charset = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    try {
      ByteBuffer bytes =
          charset.newEncoder().encode(CharBuffer.wrap(text.toString().toCharArray()));
      byte[] file = new byte[bytes.remaining()];
      bytes.get(file);
      return file;
    } catch (CharacterCodingException e) {
      throw new IOException(
          "a JVM option or class path entry cannot be written in this locale's "
              + charset
              + ". Use a UTF-8 locale, or pass the value with args",
          e);
    }
  }
}
