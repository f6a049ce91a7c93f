package dev.safeexec.errorprone.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Sets;
import com.sun.net.httpserver.HttpServer;
import dev.safeexec.errorprone.programs.Installed.Outcome;
import dev.safeexec.errorprone.support.Tables;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Follows the advice of {@code ArgumentInjection} on the real programs in {@code advice.txt}. */
class AdviceTest {
  /** For programs that take an unknown option in silence, one that prints a version. */
  private static final Map<String, String> VERSION_OPTIONS =
      Map.of("exiftool", "-ver", "gs", "--version");

  private static final Pattern COMPLAINT =
      Pattern.compile(
          "(?i)(unknown|unrecognized|invalid|illegal|incorrect|no such|long) (option|switch|argument(?!\\n)|predicate|parameter)"
              + "|option\\S* \\S+ (is unknown|not recognized)|missing argument for option|usage:|wasn't expected");

  // fake-ssh waits for sftp's first write, which would otherwise race with its exit.
  private static final String SET_UP =
      """
      printf '[user]\\nname = me\\nemail = me@example.invalid\\n' > .gitconfig
      echo one > a.txt; echo new > new.txt; echo '(one) print' > a.ps; echo 'P2 1 1 255 0' > a.pgm
      git init -q -b main --template=; git add a.txt; git commit -qm one
      git switch -qc topic; echo two > b.txt; git add b.txt; git commit -qm two
      git format-patch --stdout main > topic.patch; git switch -q main
      jar=$1; "$jar" cMf a.zip a.txt
      printf '#!/bin/sh\\necho "$@" >&2\\nhead -c 1 > /dev/null\\n' > fake-ssh; chmod +x fake-ssh
      if command -v hg; then hg init hg; echo one > hg/file; hg --cwd hg add; fi
      if command -v svn; then svnadmin create .svnroot; svn co -q "file://$PWD/.svnroot" svn; rm -r .svnroot; fi
      """;

  @TempDir static Path directory;
  private static Path prepared;
  private static HttpServer proxy;

  @BeforeAll
  static void prepare() throws Exception {
    Installed.require("git", false);
    prepared = Files.createDirectory(directory.resolve("prepared"));
    String jar = Path.of(System.getProperty("java.home"), "bin", "jar").toString();
    Outcome outcome = Installed.run(prepared, List.of("sh", "-ec", SET_UP, "sh", jar));
    assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    proxy =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "video/mp4");
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    proxy.start();
  }

  @AfterAll
  static void stopProxy() {
    if (proxy != null) {
      proxy.stop(0);
    }
  }

  @TestFactory
  @Execution(ExecutionMode.CONCURRENT)
  Stream<DynamicTest> theAdviceKeepsTheResultAndKeepsTheValueFromBeingAnOption()
      throws IOException {
    return Installed.table("advice.txt")
        .map(row -> dynamicTest(row.get(0), () -> follow(row.get(0), row.get(1))));
  }

  private static void follow(String command, String ordinary) throws Exception {
    Installed.require(command.substring(0, command.indexOf(' ')), false);
    String advice = Advice.optionRemedy(rowOf(command));
    Matcher quoted = Pattern.compile("\"([^\"]+)\"").matcher(advice);
    assertThat(quoted.find()).as(advice).isTrue();
    String safe = quoted.group(1) + (advice.startsWith("Put") ? " " : "") + "VALUE";
    String advised = command.replace("VALUE", safe);

    Outcome before = run(command, ordinary);
    // sftp has no server to talk to, and prints what it would have asked of ssh.
    assertThat(before.exitCode() == 0 || command.startsWith("sftp")).as(before.output()).isTrue();
    assertThat(run(advised, ordinary)).as(advised).isEqualTo(before);
    assertThat(isReadAsOption(command)).as(command + " reads an option").isTrue();
    assertThat(isReadAsOption(advised)).as(advised + " reads an option").isFalse();
  }

  private static boolean isReadAsOption(String command) throws Exception {
    String program = command.substring(0, command.indexOf(' '));
    if (VERSION_OPTIONS.containsKey(program)) {
      return run(command, VERSION_OPTIONS.get(program))
          .output()
          .lines()
          .anyMatch(line -> line.matches("[\\d.]+"));
    }
    return COMPLAINT
        .matcher(run(command, program.equals("convert") ? "-zzz" : "--zzz").output())
        .find();
  }

  @Test
  void everyRowWithAMarkerOrAPrefixIsTried() throws IOException {
    // The names of one row share one map of options.
    Set<Object> tried = Sets.newIdentityHashSet();
    Installed.table("advice.txt").forEach(row -> tried.add(rowOf(row.get(0)).options()));
    List<String> untried = new ArrayList<>();
    for (String row : Tables.rows("programs.txt")) {
      if (!row.matches(".* guard=(--|prefix).*")) {
        continue;
      }
      String names = row.substring(0, row.indexOf(':'));
      boolean covered =
          Tables.WORDS
              .splitToStream(names.replace("git-", "git/").replace("compose/", "docker-compose/"))
              .anyMatch(name -> tried.contains(Installed.row(List.of(name.split("/"))).options()));
      if (!covered) {
        untried.add(names);
      }
    }

    assertThat(untried)
        .as("rows whose programs need a container engine")
        .containsExactly("docker/run docker/create", "docker/exec", "compose/run compose/exec");
  }

  @Test
  void whereTheMarkerFailsTheAdviceIsAnother() throws Exception {
    Installed.require("make", false);
    Installed.require("zip", false);

    assertThat(isReadAsOption("git pull -- . VALUE")).isTrue();
    assertThat(isReadAsOption("git cherry-pick -- VALUE")).isTrue();
    assertThat(isReadAsOption("git worktree add -- VALUE")).isTrue();
    assertThat(run("make -- VALUE", "X:=$(info ran)").output()).startsWith("ran");
    assertThat(run("zip -- VALUE a.txt", "out.zip").exitCode()).isNotZero();
    assertThat(run("git rev-parse --end-of-options VALUE", "main").output()).hasLineCount(2);
    assertThat(run("git checkout -- VALUE", "topic").exitCode()).isNotZero();

    for (String command :
        List.of(
            "git pull",
            "git cherry-pick",
            "git worktree",
            "make",
            "zip",
            "git rev-parse",
            "git checkout")) {
      assertThat(Advice.optionRemedy(rowOf(command + " VALUE"))).doesNotStartWith("Put");
    }
  }

  private static Program rowOf(String command) {
    return Installed.row(Tables.WORDS.splitToList(command.substring(0, command.indexOf("VALUE"))));
  }

  private static Outcome run(String command, String value) throws Exception {
    Path copy = Files.createTempDirectory(directory, "copy");
    Installed.run(prepared, List.of("cp", "-a", ".", copy.toString()));
    String address = "http://127.0.0.1:" + proxy.getAddress().getPort();
    if (command.startsWith("git")) {
      Installed.run(copy, List.of("git", "update-index", "--refresh"));
    }
    return Installed.run(
        copy,
        Tables.WORDS
            .splitToStream(command)
            .map(word -> word.replace("PROXY", address).replace("VALUE", value))
            .toList());
  }
}
