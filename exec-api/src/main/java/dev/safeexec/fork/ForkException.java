package dev.safeexec.fork;

/** A forked JVM failed. */
public class ForkException extends RuntimeException {
  private static final long serialVersionUID = 1L;
}
