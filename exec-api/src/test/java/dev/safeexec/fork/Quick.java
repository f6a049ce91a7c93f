package dev.safeexec.fork;

import java.util.List;

/** Options that make the tests' many JVMs cheaper. */
public final class Quick {
  public static final List<String> OPTIONS =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");

  private Quick() {}
}
