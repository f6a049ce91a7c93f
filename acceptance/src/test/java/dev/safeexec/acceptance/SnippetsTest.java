package dev.safeexec.acceptance;

import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SnippetsTest {
  @Test
  void everyJavaBlockOfTheManualCompiles() throws IOException {
    // The pages about the checks show bad code on purpose.
    var aboutChecks =
        Page.manual().stream()
            .collect(partitioningBy(page -> page.name().matches("docs/(lint.md|checks/.*)")));
    var guides = new Snippets(aboutChecks.get(false));
    assertThat(guides.size()).isGreaterThan(20);
    assertThat(guides.errors(/* errorProne= */ true)).isEmpty();
    assertThat(new Snippets(aboutChecks.get(true)).errors(/* errorProne= */ false)).isEmpty();
  }

  @Test
  void missingMethodIsReportedAtItsLine() throws IOException {
    assertThat(
            errors("```java\nrecord Job(Path file) {}\n```\n```java\nnew Job(null).size();\n```"))
        .singleElement()
        .asString()
        .contains("page.md:5:", "size()");
  }

  @Test
  void ourChecksAreOn() throws IOException {
    assertThat(errors("```java\nRuntime.getRuntime().exec(\"ls \" + System.getenv(\"D\"));\n```"))
        .singleElement()
        .asString()
        .contains("page.md:2:", "[SplitCommandString]");
  }

  private static List<String> errors(String markdown) throws IOException {
    var page = Page.parse(Page.CHECKOUT.resolve("page.md"), markdown);
    return new Snippets(List.of(page)).errors(/* errorProne= */ true);
  }
}
