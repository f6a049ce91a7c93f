package dev.safeexec.cluster;

import java.util.List;
import java.util.stream.Stream;

/**
 * What the primary tells a worker at its launch.
 *
 * @param inherits whether its stdin is the listener
 * @param heard whether the primary has a handler for its messages
 */
record WorkerTerms(int number, boolean inherits, boolean heard, long graceNanos, long drainNanos) {
  List<String> toArgs() {
    return Stream.<Object>of(number, inherits, heard, graceNanos, drainNanos)
        .map(String::valueOf)
        .toList();
  }

  static WorkerTerms fromArgs(List<String> args) {
    return new WorkerTerms(
        Integer.parseInt(args.get(0)),
        Boolean.parseBoolean(args.get(1)),
        Boolean.parseBoolean(args.get(2)),
        Long.parseLong(args.get(3)),
        Long.parseLong(args.get(4)));
  }
}
