package dev.safeexec.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.command.Command;
import dev.safeexec.command.ExitException;
import dev.safeexec.command.Result;
import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.LeakChecked;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sandboxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The grants that docs/sandbox.md gives, with the programs themselves. */
@Tag("one-engine")
@LeakChecked
class RealProgramsTest {
  @TempDir Path directory;
  private Path in;
  private Path out;
  private Sandbox box;

  @BeforeEach
  void makeDirectories() throws IOException {
    Sandboxes.need();
    in = Files.createDirectory(directory.resolve("in"));
    out = Files.createDirectory(directory.resolve("out"));
    box = Sandbox.create().read(in).write(out);
  }

  /** The system's own, and not one that a version manager keeps under the user's home. */
  private Command system(String program, String words) {
    Path file = Path.of("/usr/bin", program);
    Needs.that(Files.isExecutable(file), file.toString());
    return Command.of(file, words.split(" ", 0)).directory(directory);
  }

  private Command ffmpeg(String words) {
    return system("ffmpeg", "-v error -y " + words);
  }

  private void assertSameInsideAndOutside(Command command, String output) throws IOException {
    command.run();
    Path outside = Files.move(directory.resolve(output), directory.resolve("outside"));
    Result inside = command.sandbox(box).limits(Limits.create().memory(512 << 20)).run();
    assertThat(inside.stderr().text()).isEmpty();
    assertThat(directory.resolve(output)).isNotEmptyFile().hasSameBinaryContentAs(outside);
  }

  @Test
  void ffmpegGivesTheSameBytes() throws IOException {
    ffmpeg("-f lavfi -i testsrc=d=0.5:s=160x120 in/a.avi").run();
    assertSameInsideAndOutside(ffmpeg("-i in/a.avi out/a.mp4"), "out/a.mp4");
  }

  @Test
  void ffmpegDoesNotReadWhatAPlaylistNamesOutsideItsGrant() throws IOException {
    ffmpeg("-f lavfi -i testsrc=d=0.2:s=64x48 private.ts").run();
    String playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n%s\n#EXT-X-ENDLIST\n";
    Files.writeString(in.resolve("upload.m3u8"), playlist.replace("%s", directory + "/private.ts"));
    Command convert = ffmpeg("-i in/upload.m3u8 out/a.avi");
    assertThatThrownBy(convert.sandbox(box)::run).isInstanceOf(ExitException.class);
    assertThat(out).isEmptyDirectory();
    convert.sandbox(box.read(directory.resolve("private.ts"))).run();
    assertThat(out.resolve("a.avi")).isNotEmptyFile();
  }

  @Test
  void imageMagickGivesTheSameBytes() throws IOException {
    system("convert", "rose: in/a.png").run();
    assertSameInsideAndOutside(
        system("convert", "in/a.png -resize 300% -annotate +9+30 hello out/a.jpg"), "out/a.jpg");
  }

  @Test
  void imageMagickKeepsItsSecurityPolicy() {
    Command policy = system("convert", "-list policy");
    assertThat(policy.sandbox(box).run().stdout().text())
        .contains("/etc/ImageMagick")
        .isEqualTo(policy.run().stdout().text());
  }

  @Test
  void gitCommitsAndClonesWithItsModes() throws IOException {
    Needs.program("git");
    String script =
        """
        set -e; git init -q a; cd a; echo : >run; chmod +x run; git add .
        git -c user.name=A -c user.email=a@example.com commit -qm one; git gc -q; git clone -q . ../b
        """;
    Command.shell(script).directory(out).sandbox(Sandbox.create().write(out)).run();
    assertThat(out.resolve("b/run")).isExecutable();
  }

  @Test
  void tarAndCpKeepModesAndTimes() throws IOException {
    Path file = Files.writeString(in.resolve("file"), "content");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r-xr-----"));
    Files.setLastModifiedTime(file, FileTime.fromMillis(86_400_000));
    Files.createSymbolicLink(in.resolve("link"), Path.of("file"));
    Command.shell("tar c in | tar xp -C out && cp -a in out/copy")
        .directory(directory)
        .sandbox(box)
        .run();
    for (String copy : List.of("in/file", "copy/file")) {
      assertThat(Files.readAttributes(out.resolve(copy), "unix:mode,lastModifiedTime"))
          .isEqualTo(Files.readAttributes(file, "unix:mode,lastModifiedTime"));
    }
  }

  @Test
  void aCompilerMakesAProgramThatRuns() throws IOException {
    Files.writeString(in.resolve("a.c"), "#include <stdio.h>\nint main() { puts(\"built\"); }");
    system("gcc", "in/a.c -o out/a").sandbox(box).run();
    assertThat(Command.of(out.resolve("a")).sandbox(box).run().stdout().trimmed())
        .isEqualTo("built");
  }

  @Test
  void makeBuildsInParallel() throws IOException {
    Needs.program("cc");
    Files.writeString(out.resolve("Makefile"), "all: a b\n\t./a; ./b\n");
    for (String name : List.of("a", "b")) {
      Files.writeString(
          out.resolve(name + ".c"), "#include <stdio.h>\nint main() { puts(__FILE__); }");
    }
    assertThat(system("make", "-s -j2 -C out").sandbox(box).run().stdout().lines())
        .containsExactly("a.c", "b.c");
  }

  @Test
  void aShellPipesLinksAndRenamesUnderAnyName() throws IOException {
    Path granted = Files.createDirectory(out.resolve("вы ход"));
    String script =
        """
        set -e; mkdir -p 'a b/文' c; echo one >'a b/f'; ln -s f 'a b/s'; ln 'a b/f' 'a b/g'
        mv 'a b/g' 'a b/文' c; chmod 500 c/文; touch -h -d @5 'a b/s'
        mkfifo p; cat 'a b/s' >p & cat p | cat /dev/stdin >/dev/stdout
        cat <(stat -c %Y 'a b/s') - <<<"$(stat -c %a c/文)"; cat c/g
        """;
    Command shell = Command.of(Needs.program("bash"), "-c", script).directory(granted);
    assertThat(shell.sandbox(Sandbox.create().write(granted)).run().stdout().lines())
        .containsExactly("one", "5", "500", "one");
  }

  @Test
  void pythonRunsAScript() throws IOException {
    Files.writeString(
        in.resolve("a.py"),
        """
        import asyncio, getpass, shutil, ssl, subprocess, tempfile
        ssl.create_default_context(); getpass.getuser(); asyncio.run(asyncio.sleep(0))
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["cp", "in/a.py", scratch], check=True)
            shutil.copy2(scratch + "/a.py", "out")
        """);
    assertSameInsideAndOutside(system("python3", "in/a.py"), "out/a.py");
  }

  @Test
  void nodeRunsAScript() throws IOException {
    Files.writeString(
        in.resolve("a.js"),
        """
        require('crypto').randomBytes(8);
        require('fs').promises.writeFile('out/a', require('child_process').execFileSync('date', ['+%Y']));
        """);
    assertSameInsideAndOutside(system("node", "in/a.js"), "out/a");
  }

  @Test
  void aJvmRunsAProgram() throws IOException {
    Path home = Path.of(System.getProperty("java.home"));
    Path classes = Jvm.locationOf(Writer.class);
    box = box.read(home, classes);
    Command java =
        Command.of(
                home.resolve("bin/java"), "-Xmx64m", "-XX:-UsePerfData", "-cp", classes.toString())
            .args(Writer.class.getName())
            .directory(directory);
    assertSameInsideAndOutside(java, "out/a");
  }

  /** Uses randomness, a child process and a file. */
  public static final class Writer {
    public static void main(String[] args) throws IOException {
      new SecureRandom().nextInt();
      Files.copy(new ProcessBuilder("echo", "ran").start().getInputStream(), Path.of("out/a"));
    }
  }
}
