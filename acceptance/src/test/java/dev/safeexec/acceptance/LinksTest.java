package dev.safeexec.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)[^)]*\\)");

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    var pages = Stream.concat(Page.under(".", 2).stream(), Page.manual().stream()).distinct();
    assertThat(pages.flatMap(LinksTest::brokenLinks)).isEmpty();
  }

  @Test
  void readmeLinksToEveryGuide() throws IOException {
    assertThat(links(Page.readme()).map(URI::getPath))
        .containsAll(Page.under("docs", 1).stream().map(Page::name).toList());
  }

  @Test
  void missingFileAndMissingAnchorAreFound() {
    var page =
        Page.parse(
            Page.CHECKOUT.resolve("page.md"),
            "# A `b`, c\n[1](#a-b-c) [2](#a) [3](pom.xml) [4](absent.md) `[5](code)`");
    assertThat(brokenLinks(page)).containsExactly("page.md: #a", "page.md: absent.md");
  }

  private static Stream<URI> links(Page page) {
    String text = String.join("\n", page.prose()).replaceAll("`[^`\n]*`", "");
    return LINK.matcher(text).results().map(link -> URI.create(link.group(1)));
  }

  private static Stream<String> brokenLinks(Page page) {
    return links(page)
        .filter(link -> !link.isAbsolute() && !resolves(page, link))
        .map(link -> page.name() + ": " + link);
  }

  private static boolean resolves(Page page, URI link) {
    if (link.getPath().isEmpty()) {
      return anchors(page).contains(link.getFragment());
    }
    Path target = page.file().resolveSibling(link.getPath());
    boolean toHeading = link.getFragment() != null && link.getPath().endsWith(".md");
    return Files.exists(target)
        && (!toHeading || anchors(Page.read(target)).contains(link.getFragment()));
  }

  /** Names the headings as GitHub does. */
  private static List<String> anchors(Page page) {
    return page.prose().stream()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.replaceFirst("#+ *", "").toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("(?U)[^\\w -]", "").replace(' ', '-'))
        .toList();
  }
}
