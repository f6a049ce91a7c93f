package dev.safeexec.validate;

import static dev.safeexec.validate.Validators.pathUnder;
import static dev.safeexec.validate.ValidatorsTest.refuses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.safeexec.testing.Jvm;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("one-engine")
class PathUnderTest {
  /** What holds on every file system. */
  abstract static class Anywhere {
    Path base;
    Path root;
    Validator under;

    abstract Path newBase() throws IOException;

    @BeforeEach
    void layOut() throws IOException {
      base = newBase().toRealPath();
      root = base.resolve("root");
      Files.createDirectories(root.resolve("sub/deep"));
      Files.createDirectories(base.resolve("root-sibling"));
      Files.createFile(root.resolve("file"));
      Files.createFile(base.resolve("secret"));
      under = pathUnder(root);
    }

    @Test
    void aPathInsideComesBackAbsoluteWhetherOrNotItExists() {
      gives("file", "file");
      gives("./sub/../file", "file");
      gives("new/Отчёт 1.pdf", "new/Отчёт 1.pdf");
      gives("..a", "..a");
      gives("./-n", "-n");
      gives("../root/sub", "sub");
      gives(root.resolve("sub").toString(), "sub");
      gives(".", "");
    }

    @Test
    void dotsAndAbsolutePathsCannotLeave() {
      refuses(under, "", "..", "../secret", "sub/../../secret", "new/../../x", "../".repeat(40));
      refuses(under, base.resolve("secret").toString(), base.getRoot().toString());
    }

    @Test
    void aSiblingWithTheSamePrefixIsOutside() {
      refuses(under, "../root-sibling/x", root + "-sibling", root + "2");
    }

    @Test
    void aLinkOutIsRefused() throws IOException {
      link("out", "..");
      link("leak", "../secret");
      link("chain", "leak");
      refuses(under, "out", "out/secret", "out/new/file", "leak", "chain", "new/../leak");
    }

    @Test
    void dotsAfterALinkClimbFromItsTarget() throws IOException {
      link("away", "../root-sibling");
      link("down", "sub/deep");
      refuses(under, "away/../secret");
      gives("down/../x", "sub/x");
    }

    @Test
    void aLinkThatStaysInsideComesBackAsTheLink() throws IOException {
      link("alias", "file");
      link("self", ".");
      gives("alias", "alias");
      gives("self", "self");
    }

    @Test
    void aDanglingLinkIsJudgedByWhatItWouldCreate() throws IOException {
      link("out", "../absent");
      link("chain", "out");
      link("in", "sub/absent");
      Files.createSymbolicLink(root.resolve("far"), base.resolve("absent/too"));
      refuses(under, "out", "out/file", "chain", "far");
      gives("in", "in");
    }

    @Test
    void loopsAreRefused() throws IOException {
      link("loop", "loop");
      link("detour", "absent/../detour");
      refuses(under, "loop", "loop/x", "detour");
    }

    @Test
    void aLinkOutsideIsNotPassedOnEvenIfItPointsInside() throws IOException {
      Files.createSymbolicLink(base.resolve("back"), root.resolve("file"));
      Files.createSymbolicLink(base.resolve("door"), root);
      link("out", "..");
      refuses(under, "../back", "out/back", "out/door");
      gives("../door/file", "file");
      gives("../door", "");
    }

    @Test
    void theRootMayBeALinkOrNotExistYet() throws IOException {
      Path door = Files.createSymbolicLink(base.resolve("door"), root);
      assertThat(pathUnder(door).check("file")).isEqualTo(door.resolve("file").toString());
      assertThat(pathUnder(door).check(root.resolve("x").toString())).endsWith("x");
      refuses(pathUnder(door), "../secret");
      Path later = base.resolve("later");
      assertThat(pathUnder(later).check("x")).isEqualTo(later.resolve("x").toString());
      refuses(pathUnder(later), "../secret");
    }

    @Test
    void letterCaseCountsWhereTheFileSystemSaysSo() throws IOException {
      link("leak", "../secret");
      if (Files.exists(base.resolve("ROOT"))) {
        assertThat(under.check("../ROOT/file"))
            .isEqualToIgnoringCase(root.resolve("file").toString());
        refuses(under, "LEAK");
      } else {
        Files.createDirectory(base.resolve("ROOT"));
        refuses(under, "../ROOT/file");
        gives("LEAK", "LEAK");
      }
    }

    @Test
    void aTrailingSlashIsKept() {
      String sub = root.resolve("sub") + root.getFileSystem().getSeparator();
      assertThat(under.check("sub/")).isEqualTo(sub);
      assertThat(under.check("sub/.")).isEqualTo(sub + ".");
    }

    void link(String name, String target) throws IOException {
      Files.createSymbolicLink(root.resolve(name), root.getFileSystem().getPath(target));
    }

    void gives(String value, String inside) {
      assertThat(under.check(value)).isEqualTo(root.resolve(inside).toString());
    }
  }

  abstract static class InMemory extends Anywhere {
    @AutoClose final FileSystem fs;

    InMemory(Configuration configuration) {
      fs = Jimfs.newFileSystem(configuration);
    }

    @Override
    Path newBase() {
      return fs.getPath("").toAbsolutePath();
    }
  }

  @Nested
  class OnUnix extends InMemory {
    OnUnix() {
      super(Configuration.unix());
    }
  }

  @Nested
  class OnMacOs extends InMemory {
    OnMacOs() {
      super(Configuration.osX());
    }

    @Test
    void aLinkIsFoundUnderEitherSpellingOfAnAccent() throws IOException {
      link("caf\u00e9", "../secret");
      refuses(under, "caf\u00e9", "cafe\u0301");
    }
  }

  @Nested
  class OnWindows extends InMemory {
    OnWindows() {
      super(Configuration.windows().toBuilder().setRoots("C:\\", "D:\\").build());
    }

    @Test
    void otherRootsDevicesAndStreamsAreRefused() {
      refuses(under, "..\\secret", "D:\\work\\root\\x", "C:x", "\\x", "\\\\server\\share\\x");
      refuses(under, "NUL", "sub\\con.txt", "COM1", "file:stream", "file.", ".. \\secret", "...");
      gives("sub\\console.txt", "sub/console.txt");
    }
  }

  @Nested
  class OnDisk extends Anywhere {
    @TempDir Path temporary;

    @Override
    Path newBase() {
      return temporary;
    }

    @Test
    void aFailureToResolveIsExplainedOnlyInsideTheRoot() {
      assertThatThrownBy(() -> under.check("file/hunter2"))
          .hasMessageContaining("cannot be resolved")
          .hasMessageNotContaining("hunter2");
      assertThatThrownBy(() -> under.check("../secret/x")).hasMessageContaining("outside");
    }

    @Test
    void theDeepestPathIsHandled() {
      String deep = "a/".repeat(1_500) + "b";
      gives(deep, deep);
    }

    @Test
    void otherScriptsAreCheckedUnderTheCLocale() throws Exception {
      link("утечка", "../secret");
      Jvm jvm = Jvm.of(UnderC.class).with(builder -> builder.environment().put("LC_ALL", "C"));
      assertThat(jvm.run(root.toString())).containsExactly("true", "true", "refused");
    }
  }

  static final class UnderC {
    public static void main(String[] args) {
      Validator under = pathUnder(Path.of(args[0]));
      System.out.println(under.check("sub//../Отчёт%41").equals(args[0] + "/Отчёт%41"));
      System.out.println(under.check(args[0] + "/sub").equals(args[0] + "/sub"));
      try {
        System.out.println(under.check("утечка"));
      } catch (ArgumentRejectedException expected) {
        System.out.println("refused");
      }
    }
  }
}
