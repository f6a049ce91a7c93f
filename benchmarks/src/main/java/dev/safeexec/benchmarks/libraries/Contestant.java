package dev.safeexec.benchmarks.libraries;

import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The columns of the tables. The engine is chosen once per JVM, so each needs a JVM to itself. */
public enum Contestant {
  LINUX("linux", () -> new SafeExec("linux", SafeExec.Call.RUN)),
  LINUX_ASYNC("linux runAsync", () -> new SafeExec("linux", SafeExec.Call.RUN_ASYNC)),
  LINUX_SPAWN("linux spawn", () -> new SafeExec("linux", SafeExec.Call.SPAWN)),
  PORTABLE("portable", () -> new SafeExec("portable", SafeExec.Call.RUN)),
  PORTABLE_ASYNC("portable runAsync", () -> new SafeExec("portable", SafeExec.Call.RUN_ASYNC)),
  PORTABLE_SPAWN("portable spawn", () -> new SafeExec("portable", SafeExec.Call.SPAWN)),
  JDK("ProcessBuilder", PlainJdk::new),
  COMMONS("commons-exec", CommonsExec::new),
  ZT("zt-exec", ZtExec::new),
  NU("NuProcess", () -> new Nu(/* blocking= */ false)),
  NU_BLOCKING("NuProcess run()", () -> new Nu(/* blocking= */ true)),
  SMALLRYE("SmallRye", SmallRye::new),
  SHELL("sh -c", ShellPipeline::new),
  C(
      "C",
      () -> {
        throw new UnsupportedOperationException("C is a program of its own");
      });

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // The factories capture nothing.
  private final Supplier<Library> factory;

  Contestant(String title, Supplier<Library> factory) {
    this.title = title;
    this.factory = factory;
  }

  /** Returns the contestant with this {@link #id}. */
  public static Contestant of(String id) {
    for (Contestant contestant : values()) {
      if (contestant.id().equals(id)) {
        return contestant;
      }
    }
    throw new IllegalArgumentException(
        "No contestant is called "
            + id
            + ". Choose from "
            + Stream.of(values()).map(Contestant::id).toList());
  }

  /** Returns the name on the command line. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns the column's heading. */
  public String title() {
    return title;
  }

  /** Tells whether this is another Java library. */
  public boolean isPeer() {
    return compareTo(JDK) >= 0 && compareTo(SMALLRYE) <= 0;
  }

  /** Loads the library into this JVM. */
  public Library load() {
    return factory.get();
  }
}
