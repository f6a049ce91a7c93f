package dev.safeexec.benchmarks.faults;

import java.util.List;

/**
 * The twenty scenarios. Each has a child, as the body of a shell script, and a check of what the
 * library made of it. Whatever the check says, a trial that never ends or leaves a process fails.
 */
enum Fault {
  STDERR_FLOOD("10 MB on stderr while stdout is read", "head -c 10000000 /dev/zero >&2; echo done"),
  THROUGH_CAT("50 MB through `cat`", "exec cat"),
  ENDLESS_OUTPUT("`yes`, captured", "exec yes"),
  ENDLESS_LINE("One endless line", "exec cat /dev/zero"),
  IGNORES_SIGTERM("Timeout; child ignores SIGTERM", "trap '' TERM; exec sleep 60"),
  GRANDCHILDREN("Timeout; grandchildren", "sleep 60 & sleep 60 & wait"),
  ORPHAN("Timeout; orphaned grandchild", "(sleep 60 &); exec sleep 60"),
  HELD_PIPE("Child exits, grandchild holds the pipe", "sleep 60 & echo done; sleep 0.2"),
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
  STDERR_IN_MESSAGE("stderr in the failure's message", "echo out of paper >&2; exit 1");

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
