package dev.safeexec.errorprone.support;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the plugin's data tables. */
public final class Tables {
  public static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
  public static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

  private Tables() {}

  /** The rows of a resource, without comments. An indented line continues the row above it. */
  public static List<String> rows(String resource) {
    List<String> rows = new ArrayList<>();
    try {
      URL url = Resources.getResource(Tables.class, "/dev/safeexec/errorprone/" + resource);
      for (String line : Resources.readLines(url, StandardCharsets.UTF_8)) {
        if (line.startsWith(" ")) {
          rows.add(rows.remove(rows.size() - 1) + line);
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          rows.add(line);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  public static Set<String> words(String text) {
    return ImmutableSet.copyOf(WORDS.split(text));
  }
}
