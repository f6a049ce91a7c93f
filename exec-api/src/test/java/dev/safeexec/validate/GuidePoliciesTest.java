package dev.safeexec.validate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Command;
import dev.safeexec.command.ExitException;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the policies that docs/allowlists.md prints, and runs the real programs under them. */
@LeakChecked
@Tag("one-engine")
class GuidePoliciesTest {
  @AutoClose private static URLClassLoader guide;

  @TempDir Path root;

  @BeforeAll
  static void compileTheGuide(@TempDir Path classes) throws IOException {
    String policies =
        Pattern.compile("(?s)```java\\R(final class .*?)```")
            .matcher(Files.readString(Path.of("../docs/allowlists.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    String imports =
        "import dev.safeexec.command.*; import dev.safeexec.validate.*; import java.nio.file.*;";
    Path source = Files.writeString(classes.resolve("Guide.java"), imports + policies);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(
            javac.run(
                System.out, System.err, "-proc:none", "-encoding", "UTF-8", source.toString()))
        .isZero();
    guide = new URLClassLoader(new URL[] {classes.toUri().toURL()});
  }

  @Test
  void gitReadsHistory() throws Exception {
    Needs.program("git");
    Files.writeString(root.resolve("Отчёт [1].txt"), "first line\n");
    Command setUp =
        Command.of("git", "-c", "user.name=Ann", "-c", "user.email=a@example.org").directory(root);
    setUp.args("init", "-b", "main").run();
    setUp.args("add", ".").run();
    setUp.args("commit", "--no-gpg-sign", "-m", "Start").run();
    Files.createFile(root.resolve("new"));

    Command git = in("ReadOnlyGit", root);
    assertThat(output(git, "status", "-sb")).contains("## main", "?? new");
    assertThat(output(git, "ls-files", "-z", "--", "Отчёт [1].txt")).isEqualTo("Отчёт [1].txt\0");
    assertThat(output(git, "ls-files", "--", "*")).isEmpty();
    assertThat(
            output(
                git.env("TZ", "UTC"),
                "log",
                "-n5",
                "--author=Ann",
                "--format=%s",
                "main",
                "--",
                "."))
        .isEqualTo("Start\n");
    assertThat(output(git, "show", "--no-ext-diff", "--no-textconv", "HEAD"))
        .contains("+first line");
  }

  @Test
  void gitCannotWriteRunOrLeave() throws Exception {
    Command git = in("ReadOnlyGit", root);
    refuses(
        git,
        "push",
        "clean -f",
        "-c core.pager=id log",
        "-C .. log",
        "log --output=x",
        "log --outp=x");
    refuses(
        git,
        "show HEAD",
        "show --no-ext-diff --no-textconv --ext-diff",
        "log --format %H",
        "log -- ../x");
    refuses(git.env("GIT_EXTERNAL_DIFF", "id"), "log");
  }

  @Test
  void ffmpegConvertsAClipAndOverwritesNothing() throws Exception {
    film(root.resolve("Tom's: Отчёт.avi"));
    Command convert =
        in("SafeFfmpeg", root)
            .args(
                "Tom's: Отчёт.avi",
                "-ss",
                "0:00.1",
                "-t",
                "1",
                "-an",
                "-c:v",
                "libx264",
                "-crf",
                "30")
            .args("-vf", "scale=32:-2", "small.mp4");
    convert.run();
    Command probe =
        Command.of("ffprobe", "-show_entries", "stream=codec_name,width", "-of", "csv=p=0");
    assertThat(probe.arg(root.resolve("small.mp4")).run().stdout().trimmed()).isEqualTo("h264,32");
    assertThatThrownBy(convert::run)
        .isInstanceOf(ArgumentRejectedException.class)
        .hasMessageContaining("already exists");
  }

  @Test
  void ffmpegDoesNotFollowAPlaylistPosingAsAClip() throws Exception {
    film(root.resolve("other.avi"));
    Path playlist =
        Files.writeString(root.resolve("clip.mp4"), "ffconcat version 1.0\nfile other.avi\n");
    RealPrograms.ffmpeg().args("-i").arg(playlist).args("-f", "null", "-").run();
    assertThatThrownBy(in("SafeFfmpeg", root).args("clip.mp4", "out.mp4")::run)
        .isInstanceOf(ExitException.class)
        .hasMessageContaining("not on whitelist");
  }

  @Test
  void ffmpegTakesNoOtherInputOutputOrFilter() throws Exception {
    Command ffmpeg = in("SafeFfmpeg", root);
    refuses(
        ffmpeg,
        "../a b.mp4",
        "a ../b.mp4",
        "a b.m3u8",
        "a b.mp4 c.mp4",
        "a -i b c.mp4",
        "-an b.mp4");
    refuses(
        ffmpeg, "a -vf movie=b c.mp4", "a -vf scale=32:32,movie=b c.mp4", "a -y b.mp4", "a -t 1");
  }

  @Test
  void imageMagickResizesAnImage() throws Exception {
    RealPrograms.png(root.resolve("Отчёт 2027 (1).PNG"));
    in("SafeMagick", RealPrograms.imageMagick(), root)
        .args(
            "Отчёт 2027 (1).PNG",
            "-strip",
            "-rotate",
            "-90",
            "-resize",
            "10x10>",
            "+repage",
            "Tom's.jpg")
        .run();
    assertThat(RealPrograms.width(root.resolve("Tom's.jpg"))).isEqualTo(5);
  }

  @Test
  void imageMagickWritesTheFileThatWasAskedForFromAnAnimation() throws Exception {
    String magick = RealPrograms.imageMagick();
    Path images = Files.createDirectory(root.resolve("100%d [1]"));
    Command.of(magick, "-size", "8x8", "xc:red", "xc:blue", "a.gif").directory(images).run();

    in("SafeMagick", magick, images).args("a.gif", "still.png").run();
    Command animated = call("SafeMagick", "animated", magick, images);
    animated.args("a.gif", "-coalesce", "-resize", "4x4", "moving.gif").run();
    refuses(animated, "a.gif b.png", "a.gif b.jpg");

    assertThat(images.toFile().list()).containsOnly("a.gif", "still.png", "moving.gif");
    Command describe = Command.of(magick).directory(images);
    assertThat(output(describe, "still.png", "-format", "%[fx:r]%[fx:b] ", "info:"))
        .isEqualTo("10 ");
    assertThat(output(describe, "moving.gif", "-format", "%w ", "info:")).isEqualTo("4 4 ");
  }

  @Test
  void imageMagickDoesNotChooseItsReaderByTheContent() throws Exception {
    Files.writeString(
        root.resolve("a.png"), "# ImageMagick pixel enumeration: 1,1,255,gray\n0,0: (0)\n");
    Command.of(RealPrograms.imageMagick())
        .arg(Files.copy(root.resolve("a.png"), root.resolve("a")))
        .args("null:")
        .run();
    assertThatThrownBy(
            in("SafeMagick", RealPrograms.imageMagick(), root).args("a.png", "b.png")::run)
        .isInstanceOf(ExitException.class)
        .hasMessageContaining("improper image header");
  }

  @Test
  void imageMagickTakesNoOtherFileFormatOrOperator() throws Exception {
    Command magick = in("SafeMagick", "magick", root);
    refuses(
        magick, "../a.png b.png", "@a.png b.png", "msl:a.png b.png", "a.svg b.png", "a.png b.php");
    refuses(
        magick, "a.png -write c.png b.png", "a.png b.png -strip", "a.png -strip", "a.png b%d.png");
  }

  private static void film(Path clip) {
    RealPrograms.ffmpeg()
        .args("-f", "lavfi", "-i", "testsrc=duration=0.5:size=64x48")
        .arg(clip)
        .run();
  }

  private static String output(Command command, String... arguments) {
    return command.args(arguments).run().stdout().text();
  }

  private static void refuses(Command command, String... lines) {
    for (String line : lines) {
      assertThatThrownBy(command.args(line.split(" "))::run, line)
          .isInstanceOf(ArgumentRejectedException.class);
    }
  }

  private static Command in(String name, Object... arguments) throws ReflectiveOperationException {
    return call(name, "in", arguments);
  }

  /** Calls a method of a class in the guide. */
  private static Command call(String name, String methodName, Object... arguments)
      throws ReflectiveOperationException {
    Method in =
        Arrays.stream(guide.loadClass(name).getDeclaredMethods())
            .filter(method -> method.getName().equals(methodName))
            .findAny()
            .orElseThrow();
    in.setAccessible(true);
    return (Command) in.invoke(null, arguments);
  }
}
