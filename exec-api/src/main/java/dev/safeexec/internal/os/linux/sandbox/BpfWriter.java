package dev.safeexec.internal.os.linux.sandbox;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Turns a verdict into BPF. The kernel compiles the filter at every launch, in a time that grows
 * with its length, so a verdict that several rows share is written once. Jumps only go forward, so
 * it writes from the end, and a <em>place</em> is an index counted from there.
 */
final class BpfWriter {
  private static final int LOAD = 0x20;
  private static final int AND = 0x54;
  private static final int JUMP = 0x05;
  private static final int JUMP_IF_EQUAL = 0x15;
  private static final int JUMP_IF_AT_LEAST = 0x35;
  private static final int JUMP_IF_ANY_BIT = 0x45;
  private static final int RETURN = 0x06;

  /** A test can skip 255 instructions, of which one may be the jump for its other outcome. */
  private static final int LONGEST_BRANCH = 254;

  private final List<Long> backwards = new ArrayList<>();

  /** By identity, since the first comparison of records costs a new JVM tens of milliseconds. */
  private final IdentityHashMap<Verdict, Integer> places = new IdentityHashMap<>();

  private BpfWriter() {}

  static List<Long> write(Verdict verdict) {
    BpfWriter writer = new BpfWriter();
    writer.reach(verdict, 0);
    return writer.backwards.reversed();
  }

  /** Returns a place that leads to the verdict, and is reached by skipping at most so many. */
  private int reach(Verdict verdict, int distance) {
    Integer known = places.get(verdict);
    int place = known != null ? known : add(verdict);
    if (skipTo(place) > distance) {
      place = add(JUMP, 0, 0, skipTo(place));
    }
    places.put(verdict, place);
    return place;
  }

  private int add(Verdict verdict) {
    return switch (verdict) {
      case Verdict.Action(int value) -> add(RETURN, 0, 0, value);
      case Verdict.Load(Verdict.Word word, Verdict next) -> {
        reach(next, 0);
        if (word.mask() != Verdict.Word.WHOLE) {
          add(AND, 0, 0, word.mask());
        }
        yield add(LOAD, 0, 0, word.offset());
      }
      case Verdict.Test test -> {
        // Writing one outcome can put the other out of range, so both are written first.
        reach(test.otherwise(), Integer.MAX_VALUE);
        reach(test.then(), Integer.MAX_VALUE);
        int otherwise = reach(test.otherwise(), LONGEST_BRANCH);
        int then = reach(test.then(), LONGEST_BRANCH);
        yield add(operation(test.comparison()), skipTo(then), skipTo(otherwise), test.value());
      }
    };
  }

  /** Adds a struct sock_filter, little-endian, and returns its place. */
  private int add(int operation, int ifTrue, int ifFalse, int operand) {
    backwards.add(operation | (long) ifTrue << 16 | (long) ifFalse << 24 | (long) operand << 32);
    return backwards.size() - 1;
  }

  /** Returns how many instructions the next one to be added must skip to get there. */
  private int skipTo(int place) {
    return backwards.size() - 1 - place;
  }

  private static int operation(Verdict.Comparison comparison) {
    return switch (comparison) {
      case EQUAL -> JUMP_IF_EQUAL;
      case AT_LEAST -> JUMP_IF_AT_LEAST;
      case ANY_BIT -> JUMP_IF_ANY_BIT;
    };
  }
}
