/** Fake programs, for unit tests of code that uses safe-exec. */
module dev.safeexec.testing {
  requires transitive dev.safeexec;
  requires static com.google.errorprone.annotations;
  requires static org.junit.jupiter.api;

  exports dev.safeexec.testing;
}
