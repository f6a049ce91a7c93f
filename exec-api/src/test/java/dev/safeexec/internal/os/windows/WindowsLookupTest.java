package dev.safeexec.internal.os.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("one-engine")
class WindowsLookupTest {
  /** Its current directory is {@code C:\work}. */
  @AutoClose private final FileSystem fs = Jimfs.newFileSystem(Configuration.windows());

  @Test
  void anEarlierDirectoryWinsOverAnEarlierExtension() throws IOException {
    create("C:\\a\\npm.cmd", "C:\\b\\npm.exe");
    assertThat(find("npm", "C:\\a;C:\\b", null)).isEqualTo("C:\\a\\npm.cmd");
  }

  @Test
  void pathExtOrdersTheFilesOfOneDirectory() throws IOException {
    create("C:\\a\\x.cmd", "C:\\a\\x.exe");
    assertThat(find("x", "C:\\a", "")).isEqualTo("C:\\a\\x.exe");
    assertThat(find("x", "C:\\a", ".CMD; .EXE")).isEqualTo("C:\\a\\x.cmd");
    assertThat(find("x", "C:\\a", ".COM")).isNull();
  }

  @Test
  void aGivenExtensionIsKeptAndAnyOtherDotIsPartOfTheName() throws IOException {
    create("C:\\a\\x.cmd", "C:\\a\\y.exe.bat", "C:\\a\\python3.11.exe");
    assertThat(find("X.CMD", "C:\\a", ".EXE")).isEqualToIgnoringCase("C:\\a\\x.cmd");
    assertThat(find("y.exe", "C:\\a", null)).isNull();
    assertThat(find("python3.11", "C:\\a", null)).isEqualTo("C:\\a\\python3.11.exe");
  }

  @Test
  void theCurrentDirectoryAndRelativeEntriesAreNeverSearched() throws IOException {
    create("C:\\work\\git.exe", "C:\\work\\bin\\git.exe");
    assertThat(find("git", ";.;bin;C:;C:bin;\\work;\"\";", null)).isNull();
    assertThat(find("git.exe", null, null)).isNull();
  }

  @Test
  void quotedEntriesAreReadAndMalformedOnesSkipped() throws IOException {
    create("C:\\Мои; tools\\x.exe");
    assertThat(find("x", "C:\\a|b;\"C:\\Мои; tools\\\"", null)).isEqualTo("C:\\Мои; tools\\x.exe");
  }

  @Test
  void whatWindowsCannotStartIsPassedOver() throws IOException {
    create("C:\\a\\x", "C:\\a\\x.js", "C:\\a\\x.exe\\inside", "C:\\b\\x.exe");
    Files.createSymbolicLink(fs.getPath("C:\\a\\x.com"), fs.getPath("C:\\gone"));
    assertThat(find("x", "C:\\a;C:\\b", ".JS;.COM;.EXE")).isEqualTo("C:\\b\\x.exe");
  }

  @Test
  void aPathIsNotSoughtOnPath() throws IOException {
    create("C:\\work\\gradlew", "C:\\work\\gradlew.bat", "C:\\a\\bin\\x.exe");
    assertThat(find(".\\gradlew", "C:\\a", null)).isEqualTo("C:\\work\\gradlew.bat");
    assertThat(find("C:/a/bin/x", null, null)).isEqualTo("C:\\a\\bin\\x.exe");
    assertThat(find("bin\\x", "C:\\a", null)).isNull();
  }

  @Test
  void thePathOfAScriptSaysToRunItsInterpreter() throws IOException {
    create("C:\\a\\x.ps1");
    assertThatThrownBy(() -> find("C:\\a\\x.ps1", null, null)).hasMessageContaining("interpreter");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "zq.bat.",
        "zq.bat. .",
        "zq ",
        "\"zq\"",
        "zq.bat:s",
        "C:zq",
        "C:\\zq:s.exe",
        "zq\0",
        "zq*",
        "C:\\zq \\x"
      })
  void aNameThatWindowsWouldMisreadIsRefusedWithoutRepeatingIt(String name) {
    assertThatThrownBy(() -> find(name, "C:\\a", null))
        .isExactlyInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("zq")
        .hasNoCause();
  }

  private String find(String program, String path, String pathExt) {
    return WindowsLookup.find(fs, program, path, pathExt).map(Path::toString).orElse(null);
  }

  private void create(String... files) throws IOException {
    for (String file : files) {
      Files.createDirectories(fs.getPath(file).getParent());
      Files.createFile(fs.getPath(file));
    }
  }
}
