package dev.safeexec.validate;

import static dev.safeexec.validate.Validators.fileName;
import static dev.safeexec.validate.Validators.gitRef;
import static dev.safeexec.validate.Validators.host;
import static dev.safeexec.validate.Validators.integer;
import static dev.safeexec.validate.Validators.matching;
import static dev.safeexec.validate.Validators.oneOf;
import static dev.safeexec.validate.Validators.pathUnder;
import static dev.safeexec.validate.Validators.unicodeFileName;
import static dev.safeexec.validate.Validators.url;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class ValidatorsTest {
  /** Each built-in validator, with a value that it accepts. */
  private static final Map<Validator, String> ALL =
      Map.of(
          fileName(), "hunter2",
          unicodeFileName(), "hunter2",
          pathUnder(Path.of("target")), "hunter2",
          gitRef(), "hunter2",
          host(), "hunter2",
          url("https"), "https://example.org/hunter2",
          integer(0, 99_999), "7351",
          oneOf("hunter2", "a much longer value"), "hunter2",
          matching("(?s).*"), "hunter2");

  @Test
  void everyValidatorRefusesHiddenCharactersByRuleAndIndex() {
    ALL.forEach((validator, good) -> {
      assertThat(validator.check(good)).endsWith(good);
      "\n\r\0\t\u001b\u007f\u0085\u2028\u202a\u202e\u2066\u2069\ud800\udbff"
          .chars()
          .forEach(c ->
              assertThatThrownBy(() -> validator.check(good + (char) c))
                  .isInstanceOf(ArgumentRejectedException.class)
                  .hasMessageStartingWith(validator.toString())
                  .hasMessageContaining("index " + good.length())
                  .hasMessageNotContaining(good));
    });
  }

  @Test
  void everyValidatorRefusesALeadingDash() {
    ALL.forEach((validator, good) -> refuses(validator, "-" + good));
  }

  @Test
  void everyValidatorRefusesAHugeValueByItsLengthAlone() {
    String huge = "\0".repeat(100_000_000);
    for (Validator validator : ALL.keySet()) {
      assertThatThrownBy(() -> validator.check(huge)).hasMessageContaining("longer than");
    }
  }

  @Test
  void anyTextIsAcceptedOrRefusedWithoutBeingQuoted() {
    List<String> pieces =
        List.of(
            "https://",
            "[",
            "]",
            "::1",
            ":",
            "@",
            "%",
            "/",
            ".",
            "..",
            "-",
            "9",
            "é",
            "😀",
            " ",
            "\\",
            "hunter2",
            "hunter2");
    Random random = new Random(4);
    for (int round = 0; round < 2_000; round++) {
      StringBuilder value = new StringBuilder(round % 2 == 0 ? "" : "https://");
      random.ints(random.nextInt(6), 0, pieces.size()).forEach(i -> value.append(pieces.get(i)));
      for (Validator validator : ALL.keySet()) {
        try {
          assertThat(validator.check(value.toString())).doesNotStartWith("-");
        } catch (ArgumentRejectedException refused) {
          assertThat(refused).hasMessageNotContaining("hunter2").hasNoCause();
        }
      }
    }
  }

  @Test
  void fileNameIsPlainAscii() {
    accepts(fileName(), "a", "Report_2027-01.tar.gz", ".profile", "a..b", "x".repeat(255));
    refuses(fileName(), "", ".", "..", "a b", "a/b", "a\\b", "é", "a;id", "@a", "x".repeat(256));
  }

  @Test
  void unicodeFileNameAcceptsWhatPeopleType() {
    accepts(
        unicodeFileName(),
        "Tom's & Ann's, v2.png",
        "Отчёт 2027 (1).pdf",
        "re\u0301sume\u0301.doc",
        "हिन्दी रिपोर्ट.txt",
        "報告書\u3000最終版.xlsx",
        "می\u200cخواهم.txt",
        "\u200fשלום.txt",
        "👩\u200d💻.png",
        "Screenshot 9.41.00\u202fAM.png",
        "icon@2x.png",
        "#1 + $5!.jpg");
  }

  @Test
  void unicodeFileNameRefusesWhatProgramsExpand() {
    "/\\:%*?[]{}|".chars().forEach(c -> refuses(unicodeFileName(), "a" + (char) c + "b"));
    refuses(unicodeFileName(), "", ".", "..", "@list", "photo\u202egnp.exe", "\udc00a");
  }

  @Test
  void hostAcceptsNamesAndAddresses() {
    accepts(host(), "localhost", "EXAMPLE.Org", "example.org.", "db_1.internal", "münchen.example");
    accepts(host(), "उदाहरण.भारत", "例え.テスト", "192.0.2.1", "::1", "2001:DB8::1", "fe80::1%nosuch0");
    refuses(
        host(), "", "a b", "a..b", "a-.org", "example.org:22", "me@example.org", "[::1]", "a/b");
    refuses(host(), "192.0.2.256", "0x7f.1", "127.1", "010.0.0.1", "::1%$(id)", "a\u00a0b", "a／b");
    refuses(host(), "१.२.३.४:", "a%b", "x".repeat(64) + ".org");
  }

  @Test
  void urlAcceptsListedSchemesWithAValidHost() {
    Validator url = url("https", "SSH", "file");
    accepts(url, "https://example.org", "HTTPS://EXAMPLE.ORG:8443/a%20b?q=1&r%5B%5D=2#top");
    accepts(url, "ssh://git@example.org/r.git", "https://[2001:db8::1]:1/", "file:///srv/a");
    accepts(url, "https://пример.example/Отчёт", "https://me%40x:pw@db_1/");
    refuses(url, "", "example.org", "//example.org", "http://example.org", "ext::sh", "file:a");
    refuses(
        url, "https:example.org", "https:///a", "https://:1/", "https://a:99999/", "https://a b");
    refuses(url, "ssh://-oX/r", "ssh://-oX@a/r", "ssh://%2doX@a/r", "ssh://%2doX/r", "ssh://a@-oX");
    refuses(url, "https://a%0ab@c/", "https://a@b@c/", "https://a\\@b/", "https://::1/");
  }

  @Test
  void urlHasSquareBracketsOnlyAroundAnIpv6Host() {
    Validator url = url("https", "file");
    accepts(url, "https://me@[::1]/?a=%5B1-200%5D", "https://[::1]");
    refuses(url, "https://a/?a=[1-200]", "https://a/#[1-2]", "https://a/[1-2]", "https://a/?b]");
    refuses(url, "https://[::1]/?a=[1-200]", "https://u[1-2]@a/", "https://u[1-2]@[::1]/");
    refuses(
        url, "https://u[::1]@[::1]/", "https://[1-200]/", "https://a_b?[a-z]", "file:///a?[1-2]");
    refuses(url, "https://a/{b,c}", "https://a/?{b,c}");
    assertThatThrownBy(() -> url.check("https://[::1]/?a=[1]")).hasMessageContaining("index 17 ");
  }

  @Test
  void matchingAnswersWhereTheMatcherOutgrowsTheCallersStack() throws Exception {
    Validator nested = matching("((((\\w|-)))\\.?)+");
    var checks =
        new FutureTask<>(
            () -> {
              accepts(nested, "a".repeat(1024));
              assertThatThrownBy(() -> nested.check("a".repeat(1023) + "!"))
                  .hasMessageEndingWith("it does not match");
            },
            null);
    new Thread(null, checks, "small stack", 256 * 1024).start();
    checks.get();
  }

  @Test
  void matchingRefusesAValueThatWouldBacktrackForAges() {
    assertThatThrownBy(() -> matching("(.*a){12}b").check("a".repeat(200)))
        .isInstanceOf(ArgumentRejectedException.class)
        .hasMessageContaining("too many steps");
    accepts(matching(".*.*b.*"), "b" + "a".repeat(1023));
  }

  @Test
  void integerTakesAsciiDigitsWithinItsBounds() {
    accepts(integer(1, 100), "1", "100");
    refuses(integer(1, 100), "", "0", "101", "+5", " 5", "5.0", "1e1", "0x5", "५", "５");
    accepts(integer(Long.MIN_VALUE, Long.MAX_VALUE), "-9223372036854775808", "9223372036854775807");
    refuses(integer(Long.MIN_VALUE, Long.MAX_VALUE), "-", "--1", "9223372036854775808");
    refuses(integer(0, 1), "-0");
  }

  @Test
  void integerDropsLeadingZerosWhichProgramsReadAsOctal() {
    assertThat(integer(9, 10).check("010")).isEqualTo("10");
  }

  @Test
  void oneOfAcceptsExactlyItsValues() {
    accepts(oneOf("fast", "-", "--slow", ""), "fast", "-", "--slow", "");
    refuses(oneOf("fast", "--slow"), "", "FAST", "fas", "fast ", "-");
  }

  @Test
  void matchingTakesTheWholeValueAndADashOnlyWhereItIsAskedFor() {
    accepts(matching("[a-z-]+|[0-9]+"), "a-b", "12");
    refuses(matching("[a-z-]+|[0-9]+"), "", "a1", "1a", "-a");
    accepts(matching("-?[0-9.]+"), "-1.5");
    accepts(matching("^--[a-z]+$"), "--all");
    accepts(matching("(a|b)*"), "ab".repeat(512));
  }

  @Test
  void aMistakenDeclarationFailsAtOnce() {
    assertThatIllegalArgumentException().isThrownBy(() -> integer(2, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> url());
    assertThatIllegalArgumentException().isThrownBy(() -> url("https://"));
    assertThatIllegalArgumentException().isThrownBy(() -> oneOf());
    assertThatIllegalArgumentException().isThrownBy(() -> oneOf("a\n"));
  }

  @Test
  void andFeedsTheSecondWhatTheFirstReturned() {
    Validator both = integer(0, 99).and(oneOf("7"));
    assertThat(both.check("07")).isEqualTo("7");
    refuses(both, "8", "x");
  }

  @Test
  void orTriesBothAndGivesBothReasons() {
    Validator either = integer(0, 9).or(oneOf("auto"));
    accepts(either, "3", "auto");
    assertThatThrownBy(() -> either.check("x")).hasMessageContainingAll("integer(0, 9)", "oneOf()");
  }

  static void accepts(Validator validator, String... values) {
    for (String value : values) {
      assertThat(validator.check(value)).isEqualTo(value);
    }
  }

  static void refuses(Validator validator, String... values) {
    for (String value : values) {
      assertThatThrownBy(() -> validator.check(value), "%s on %s", validator, value)
          .isInstanceOf(ArgumentRejectedException.class);
    }
  }
}
