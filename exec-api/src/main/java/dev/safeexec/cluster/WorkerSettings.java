package dev.safeexec.cluster;

import java.util.List;
import java.util.stream.Stream;

/**
 * What the primary tells a worker at its launch.
 *
 * @param inherits whether its stdin is the listener
 * @param hasHandler whether the primary has a handler for its messages
 */
record WorkerSettings(
    int number, boolean inherits, boolean hasHandler, long graceNanos, long drainNanos) {
  List<String> toArgs() {
    return Stream.<Object>of(number, inherits, hasHandler, graceNanos, drainNanos)
        .map(String::valueOf)
        .toList();
  }

  static WorkerSettings fromArgs(List<String> args) {
    return new WorkerSettings(
        Integer.parseInt(args.get(0)),
        Boolean.parseBoolean(args.get(1)),
        Boolean.parseBoolean(args.get(2)),
        Long.parseLong(args.get(3)),
        Long.parseLong(args.get(4)));
  }
}
