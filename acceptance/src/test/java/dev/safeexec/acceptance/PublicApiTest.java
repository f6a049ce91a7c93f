package dev.safeexec.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.safeexec.Exec;
import dev.safeexec.testing.FakePrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A change to the public API has to show in a diff of the checked-in listings. */
class PublicApiTest {
  private static final String REWRITE =
      "mvn -q -Dquick -pl acceptance -am test -Dtest=PublicApiTest -Dsafeexec.api.rewrite";

  @Test
  void theLibraryMatchesItsListing() throws Exception {
    compare("exec-api", PublicApi.ofModuleWith(Exec.class));
  }

  @Test
  void theFakesMatchTheirListing() throws Exception {
    compare("exec-testing", PublicApi.ofModuleWith(FakePrograms.class));
  }

  private static void compare(String module, String actual) throws IOException {
    Path listing = Page.CHECKOUT.resolve(module).resolve("public-api.txt");
    if (System.getProperty("safeexec.api.rewrite") != null) {
      Files.writeString(listing, actual);
    }
    assertThat(listing)
        .as("The public API has changed. If that is intended, run:%n  %s%n", REWRITE)
        .hasContent(actual);
  }

  /** A type with each thing that a listing shows, and each that it leaves out. */
  @SuppressWarnings("unused")
  public abstract static class Example<T extends Number> implements Runnable {
    public static final int LIMIT = 1;
    private int secret;

    protected Example(String... names) {}

    public abstract <R> List<R> map(T from) throws IOException;

    public final synchronized void flush() {}

    void internal() {}
  }

  @Test
  void aListingHasWhatCallersDependOnAndNothingElse() {
    assertThat(PublicApi.of(Example.class))
        .isEqualTo(
            """
            dev.safeexec.acceptance.PublicApiTest$Example<T extends Number>: abstract static class extends Runnable
              LIMIT: static final int
              flush(): final void
              map<R>(T): abstract List<R> throws java.io.IOException
              new(String...): protected constructor
            """);
  }
}
