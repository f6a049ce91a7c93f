package dev.safeexec.internal.os.windows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.internal.os.OsString;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class EnvironmentBlockTest {
  private static final Map<String, String> INHERITED =
      Map.of("Path", "p", "_x", "1", "temp", "t", "=C:", "C:\\w", "SystemRoot", "D:\\W");

  @Test
  void namesAreComparedAndSortedInUpperCase() {
    Map<String, OsString> changes = new LinkedHashMap<>();
    changes.put("PATH", OsString.of(""));
    changes.put("TEMP", null);
    changes.put("a", OsString.of("b=c"));
    assertThat(EnvironmentBlock.of(INHERITED, null, changes))
        .isEqualTo("=C:=C:\\w\0a=b=c\0PATH=\0SystemRoot=D:\\W\0_x=1\0");
  }

  @Test
  void aCleanEnvironmentStillHasSystemRoot() {
    assertThat(EnvironmentBlock.of(INHERITED, Set.of("PATH", "absent"), Map.of()))
        .isEqualTo("Path=p\0SystemRoot=" + WindowsProgram.systemRoot() + "\0");
  }
}
