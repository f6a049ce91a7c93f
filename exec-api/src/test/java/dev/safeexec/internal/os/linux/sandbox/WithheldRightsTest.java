package dev.safeexec.internal.os.linux.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.safeexec.testing.Jvm;
import dev.safeexec.testing.Needs;
import dev.safeexec.testing.Sandboxes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each right that a sandbox withholds, paired with the same act outside. The acts are in acts.py.
 * One whose name ends in "?" is skipped where the machine refuses it outside as well.
 */
@Tag("one-engine")
class WithheldRightsTest {
  private static final List<String> ALWAYS_ALLOWED = List.of("a grant", "its own", "stream pair");
  private static final List<String> NEED_NETWORK =
      List.of("TCP", "Fast Open", "bind", "UDP", "port");

  @TempDir Path directory;

  @BeforeAll
  static void needSandboxesAndPython() {
    Sandboxes.need();
    Needs.that(Files.isExecutable(Path.of("/usr/bin/python3")), "/usr/bin/python3");
  }

  @TestFactory
  Stream<DynamicTest> asRoot() throws Exception {
    assumeTrue(Sandboxes.isRoot(), "This test needs root");
    return trial(Jvm.of(RightsTrial.class), Ruleset.ABI_SIGNALS);
  }

  @TestFactory
  Stream<DynamicTest> asAnOrdinaryUser() throws Exception {
    return trial(Sandboxes.ordinaryJvm(RightsTrial.class, directory), Ruleset.ABI_SIGNALS);
  }

  @TestFactory
  Stream<DynamicTest> withTheFirstLandlock() throws Exception {
    return trial(Jvm.of(RightsTrial.class), 1);
  }

  private Stream<DynamicTest> trial(Jvm jvm, int highestAbi) throws Exception {
    Path stage = Files.createDirectory(directory.resolve("stage"));
    Files.setPosixFilePermissions(stage, PosixFilePermissions.fromString("rwxrwxrwx"));
    jvm.with(builder -> builder.directory(stage.toFile()).environment().put("TRIAL_SECRET", "1"));
    Map<String, Map<String, String>> seen = new HashMap<>();
    for (String line : jvm.run(String.valueOf(highestAbi))) {
      String[] parts = line.split("=", 3);
      seen.computeIfAbsent(parts[0], _ -> new LinkedHashMap<>()).put(parts[1], parts[2]);
    }
    Map<String, String> outside = seen.get("outside");
    int abi = Math.min(highestAbi, Ruleset.abi());
    List<DynamicTest> tests = new ArrayList<>();
    for (String act : outside.keySet()) {
      boolean allowed = mentions(act, ALWAYS_ALLOWED);
      tests.add(test("inside", act, allowed, seen));
      if (seen.get("network").containsKey(act)) {
        tests.add(test("network", act, mentions(act, NEED_NETWORK), seen));
        if (abi >= Ruleset.ABI_PORTS) {
          tests.add(test("port", act, act.contains("granted port"), seen));
        }
      }
    }
    tests.add(dynamicTest("says what the kernel lacks", () -> checkGaps(abi, seen)));
    assertThat(outside).hasSizeGreaterThan(70);
    return tests.stream();
  }

  private static boolean mentions(String act, List<String> words) {
    return words.stream().anyMatch(act::contains);
  }

  private static DynamicTest test(
      String where, String act, boolean allowed, Map<String, Map<String, String>> seen) {
    String name = where + (allowed ? ": can " : ": cannot ") + act;
    return dynamicTest(
        name,
        () -> {
          String outside = seen.get("outside").get(act);
          assumeTrue(!act.endsWith("?") || outside.equals("ok"), "Outside it gives " + outside);
          assertThat(outside).as("outside: " + act).isEqualTo("ok");
          String inside = seen.get(where).get(act);
          if (allowed) {
            assertThat(inside).as(name).isEqualTo("ok");
          } else {
            assertThat(inside).as(name).isNotNull().isNotEqualTo("ok");
          }
        });
  }

  private static void checkGaps(int abi, Map<String, Map<String, String>> seen) {
    String support = seen.get("jvm").get("support");
    assertThat(support.contains("signals")).as(support).isEqualTo(abi < Ruleset.ABI_SIGNALS);
    if (abi < Ruleset.ABI_PORTS) {
      assertThat(support).contains("connect");
      assertThat(seen.get("port").get("start")).startsWith("UNSUPPORTED").contains("Linux 6.7");
    }
  }
}
