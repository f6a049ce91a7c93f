package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Output;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Drives {@code ssh-keygen}, which reads a passphrase from its terminal and from nowhere else. */
@CommandLine.Command(
    name = "keygen",
    description =
        "Makes an SSH key with the passphrase on stdin's first line, and prints its public half.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class MakeKey implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @CommandLine.Parameters(paramLabel = "FILE", description = "Where to save the key.")
  private Path key;

  @Override
  public Integer call() throws IOException {
    String passphrase = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    if (passphrase == null || passphrase.isEmpty()) {
      throw new IllegalArgumentException("Give a passphrase on the first line of stdin.");
    }
    Command keygen = Command.of("ssh-keygen", "-f").arg(key).terminal();
    try (Child making = keygen.args("-q", "-t", "ed25519").spawn()) {
      Output screen = making.stdout();
      if (screen.awaitAny(PATIENCE, "Overwrite (y/n)?", "(empty for no passphrase): ").index()
          == 0) {
        making.stop();
        throw new IllegalArgumentException(key + " exists already. Choose another name.");
      }
      making.sendSecret(passphrase);
      screen.awaitText("again: ", PATIENCE);
      making.sendSecret(passphrase);
      making.waitFor();
    }
    try (Child reading = keygen.args("-y").spawn()) {
      reading.stdout().awaitText("passphrase", PATIENCE);
      reading.sendSecret(passphrase);
      System.out.println(reading.stdout().awaitLine(line -> line.startsWith("ssh-"), PATIENCE));
      reading.waitFor();
    }
    return 0;
  }
}
