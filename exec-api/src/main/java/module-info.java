/** Runs programs and forked JVMs without hangs, leaks or corrupted arguments. */
@SuppressWarnings("module") // dev.safeexec.testing is built after this one.
module dev.safeexec {
  requires com.google.common;
  requires jdk.unsupported;
  requires static com.google.errorprone.annotations;
  requires static java.management;
  requires static jdk.jfr;
  requires static org.apache.commons.exec;
  requires static transitive org.jspecify;

  exports dev.safeexec;
  exports dev.safeexec.cluster;
  exports dev.safeexec.command;
  exports dev.safeexec.commons;
  exports dev.safeexec.fork;
  exports dev.safeexec.lint;
  exports dev.safeexec.pool;
  exports dev.safeexec.sandbox;
  exports dev.safeexec.service;
  exports dev.safeexec.validate;
  exports dev.safeexec.internal.command to
      dev.safeexec.testing;
  exports dev.safeexec.internal.os to
      dev.safeexec.testing;
}
