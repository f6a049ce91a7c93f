package dev.safeexec.benchmarks.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * How a job ended, as far as the library tells.
 *
 * @param status an exit code, a signal's name, or {@code timeout}
 * @param message that of the exception for a failed exit, if the library throws one
 */
public record Outcome(String status, ByteBuffer captured, String message) {
  /** The status of a job that its timeout ended. */
  public static final String TIMEOUT = "timeout";

  static final byte[] NOTHING = {};

  static Outcome exited(int code, byte[] captured) {
    return new Outcome(Integer.toString(code), ByteBuffer.wrap(captured), "");
  }

  static Outcome failed(Object status, Exception cause) {
    return new Outcome(
        status.toString(), ByteBuffer.wrap(NOTHING), String.valueOf(cause.getMessage()));
  }

  static Outcome timedOut() {
    return new Outcome(TIMEOUT, ByteBuffer.wrap(NOTHING), "");
  }

  /** Tells whether the exit code was 0. */
  public boolean succeeded() {
    return status.equals("0");
  }

  /** Returns the captured output as text. */
  public String text() {
    return UTF_8.decode(captured.duplicate()).toString();
  }
}
