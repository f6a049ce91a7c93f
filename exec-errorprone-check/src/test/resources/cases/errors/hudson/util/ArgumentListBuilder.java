package hudson.util;

/** A stand-in with Jenkins' signatures: its jar is not on Maven Central. */
public class ArgumentListBuilder {
  public ArgumentListBuilder(String... args) {}

  public native ArgumentListBuilder add(String arg);

  public native ArgumentListBuilder add(String... args);

  public native ArgumentListBuilder addTokenized(String line);
}
