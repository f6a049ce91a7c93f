package dev.safeexec.samples;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.RunException;
import dev.safeexec.command.Source;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/** Converts a video with ffmpeg, and draws a progress bar from its live output. */
@CommandLine.Command(
    name = "transcode",
    description = "Converts a video with ffmpeg. Ctrl-C leaves a playable file.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Transcode implements Callable<Integer> {
  private static final String POSITION = "out_time_us=";
  private static final Limits LIMITS = Limits.create().memory(4L << 30).processes(4);

  /** The names for which ffmpeg writes several files: playlists and numbered frames. */
  private static final String SEVERAL_FILES = "(?is).*(\\.m3u8|\\.mpd|%\\d*d.*)";

  @CommandLine.Parameters(index = "0", paramLabel = "IN", description = "The video to read.")
  private Path input;

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "A new file. Its extension chooses the format.")
  private Path output;

  private final Protection protection = Protection.available();
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean interrupted;

  @Override
  public Integer call() throws IOException {
    if (Files.exists(output, LinkOption.NOFOLLOW_LINKS)) {
      throw new IllegalArgumentException(output + " exists already. Name a new file.");
    }
    if (!Files.exists(input)) {
      throw new IllegalArgumentException(input + " does not exist.");
    }
    Sandbox reading = Sandbox.create().read(input);
    ProgressBar bar = new ProgressBar(System.out, seconds(reading));
    // A file that exists can be granted alone, without the rest of its directory.
    boolean several = String.valueOf(output.getFileName()).matches(SEVERAL_FILES);
    Path writable = several ? output.toAbsolutePath().resolveSibling(".") : createOutput();
    Command command =
        Command.of(
                "ffmpeg", several ? "-n" : "-y", "-loglevel", "error", "-progress", "pipe:1", "-i")
            .arg(input)
            .arg(output)
            .stdin(Source.pipe())
            .keepDuringShutdown();
    try {
      transcode(protection.apply(command, reading.write(writable), LIMITS).spawn(), bar);
      System.out.println("ffmpeg ran " + protection.describe(LIMITS));
      System.out.println((interrupted ? "Stopped early. Kept the start in " : "Wrote ") + output);
      return interrupted ? 130 : 0;
    } finally {
      if (Files.isRegularFile(output) && Files.size(output) == 0) {
        Files.delete(output);
      }
      finished.countDown();
    }
  }

  private Path createOutput() {
    try {
      return Files.createFile(output);
    } catch (IOException e) {
      throw new IllegalArgumentException(output + " cannot be made. Check its directory.", e);
    }
  }

  private void transcode(Child ffmpeg, ProgressBar bar) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> finishEarly(ffmpeg), "finish-video"));
    try {
      ffmpeg
          .stdout()
          .lines()
          .filter(line -> line.matches(POSITION + "\\d+"))
          .forEach(line -> bar.show(Long.parseLong(line.substring(POSITION.length())) / 1e6));
      if (!interrupted) {
        bar.complete();
      }
    } catch (ExitException e) {
      // ffmpeg closes the file properly and exits with 255 when Ctrl-C reaches it directly.
      if (e.result().exitCode() != 255 || !e.result().stderr().tail().isEmpty()) {
        throw e;
      }
      interrupted = true;
    } finally {
      bar.endLine();
    }
  }

  /**
   * Presses ffmpeg's quit key. The default, SIGTERM, would do where the child has its own session.
   * Elsewhere the terminal has signalled it already, and a second signal aborts the file's index.
   */
  private void finishEarly(Child ffmpeg) {
    if (finished.getCount() == 0) {
      return;
    }
    interrupted = true;
    try {
      ffmpeg.stdin().write('q');
    } catch (IOException | RunException endedAlready) {
      // The main thread reports how it ended.
    }
    try {
      if (!finished.await(1, TimeUnit.MINUTES)) {
        ffmpeg.stop();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns the video's length, or 0 if its container does not record one. */
  private double seconds(Sandbox reading) {
    Command probe =
        Command.of("ffprobe", "-v", "error", "-show_entries", "format=duration")
            .args("-of", "default=noprint_wrappers=1:nokey=1", "-i")
            .arg(input);
    String length = protection.apply(probe, reading, LIMITS).run().stdout().trimmed();
    return length.matches("[0-9.]+") ? Double.parseDouble(length) : 0;
  }
}
