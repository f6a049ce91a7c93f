package dev.safeexec.benchmarks.faults;

import java.util.List;

/**
 * The scenarios. Each has a child, as the body of a shell script, and a check of what the library
 * made of it. Whatever the check says, a trial that never ends or leaves a process fails.
 */
enum Fault {
  STDERR_FLOOD("10 MB on stderr while stdout is read", "head -c 10000000 /dev/zero >&2; echo done"),
  THROUGH_CAT("50 MB through `cat`", "exec cat"),
  ENDLESS_OUTPUT("`yes`, captured", "exec yes"),
  ENDLESS_LINE("One endless line", "exec cat /dev/zero"),
  IGNORES_SIGTERM("Timeout; child ignores SIGTERM", "trap '' TERM; exec sleep 60"),
  GRANDCHILDREN("Timeout; grandchildren", "sleep 60 & sleep 60 & wait"),
  ORPHAN("Timeout; orphaned grandchild", "(sleep 60 &); exec sleep 60"),
  HELD_PIPE("Child exits, its daemon holds the pipe", "setsid sleep 60 & echo done; sleep 0.2"),
  INTERRUPTED("Caller interrupted", "touch started; exec sleep 60"),
  JVM_TERMINATED("JVM gets SIGTERM", "touch started; exec sleep 60"),
  JVM_KILLED("JVM gets SIGKILL", "touch started; exec sleep 60"),
  EXIT_OR_SIGNAL("`exit 143` told from SIGTERM", "[ \"$1\" ] && kill -TERM $$; exit 143"),
  POSIX_LOCALE("Non-ASCII argument, POSIX locale", "printf '[%s]' \"$@\""),
  AWKWARD_ARGUMENTS("Spaces, quotes, padding arrive exactly", "printf '[%s]' \"$@\""),
  NO_INTERPRETER("File without `#!`", "touch started"),
  DOT_IN_PATH("`.` in PATH", "touch started"),
  READS_STDIN("Child reads stdin, none given", "cat; echo done"),
  UNREAD_STDIN("Child leaves a large stdin unread", "echo done"),
  CONSUMER_THROWS("Line consumer throws", "echo line; exec sleep 4"),
  STDERR_IN_MESSAGE("stderr in the failure's message", "echo out of paper >&2; exit 1"),
  DAEMON(
      "Timeout; the child has started a daemon",
      "(env -i setsid sleep 60 >&- 2>&- &); exec sleep 60"),
  TALKING_JOB(
      "Timeout; the child is gone and its job still prints",
      "while echo tick; do sleep 0.1; done & sleep 0.2"),
  LATE_OUTPUT(
      "Output passes through a filter that outlasts the child",
      "echo header; echo body | (sleep 2; cat) & sleep 0.2"),
  LOGGING_SERVICE(
      "A background service logs after the JVM has gone",
      "setsid sh -c 'while kill -0 $0; do sleep 0.1; done 2>&-; echo log && touch started' $PPID & sleep 0.2"),
  HEAP_SPIKE("Timeout while other code has filled the heap", "touch started; exec sleep 60");

  final String title;
  private final String body;

  Fault(String title, String body) {
    this.title = title;
    this.body = body;
  }

  String number() {
    return Integer.toString(List.of(values()).indexOf(this) + 1);
  }

  String script() {
    return (this == NO_INTERPRETER ? "" : "#!/bin/sh\n") + body + "\n";
  }
}
