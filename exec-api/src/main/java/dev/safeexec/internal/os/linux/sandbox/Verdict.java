package dev.safeexec.internal.os.linux.sandbox;

import java.util.ArrayList;
import java.util.List;

/** What a seccomp filter decides about a system call, as the BPF instructions that decide it. */
record Verdict(List<Long> code) {
  static final Verdict ALLOW = returning(0x7fff0000);
  static final Verdict KILL = returning(0x80000000);

  /** The call waits for the answer of a {@link CallSupervisor}. */
  static final Verdict ASK = returning(0x7fc00000);

  // Offsets in struct seccomp_data.
  private static final int NUMBER = 0;
  private static final int ARCHITECTURE = 4;
  private static final int ARGUMENTS = 16;

  private static final int LOAD = 0x20;
  private static final int AND = 0x54;
  private static final int JUMP = 0x05;
  private static final int JUMP_IF_EQUAL = 0x15;
  private static final int JUMP_IF_AT_LEAST = 0x35;
  private static final int JUMP_IF_ANY_BIT = 0x45;
  private static final int RETURN = 0x06;
  private static final int LONGEST_BRANCH = 255;

  /** The call fails with that errno. */
  static Verdict fail(int errno) {
    return returning(0x50000 | errno);
  }

  /** Returns the low half of an argument, which is all that the kernel reads of an int. */
  static Word argument(int index) {
    return new Word(ARGUMENTS + index * Long.BYTES, -1);
  }

  /** Returns the high half of an argument. */
  static Word highHalf(int index) {
    return new Word(ARGUMENTS + index * Long.BYTES + Integer.BYTES, -1);
  }

  static Word architecture() {
    return new Word(ARCHITECTURE, -1);
  }

  /** 32 bits of what the filter sees, of which those in the mask count. */
  record Word(int offset, int mask) {
    Word masked(int bits) {
      return new Word(offset, bits);
    }

    /** Decides by whether it has one of the values. */
    Verdict in(List<Integer> values, Verdict then, Verdict otherwise) {
      List<Long> code = load();
      for (int i = 0; i < values.size() - 1; i++) {
        code.add(instruction(JUMP_IF_EQUAL, values.size() - 1 - i, 0, values.get(i)));
      }
      return branch(code, JUMP_IF_EQUAL, values.getLast(), then, otherwise);
    }

    Verdict is(int value, Verdict then, Verdict otherwise) {
      return in(List.of(value), then, otherwise);
    }

    Verdict hasAny(int bits, Verdict then, Verdict otherwise) {
      return branch(load(), JUMP_IF_ANY_BIT, bits, then, otherwise);
    }

    private List<Long> load() {
      List<Long> code = new ArrayList<>(List.of(instruction(LOAD, 0, 0, offset)));
      if (mask != -1) {
        code.add(instruction(AND, 0, 0, mask));
      }
      return code;
    }
  }

  /**
   * Decides by the call's number, in a binary search.
   *
   * @param byNumber the verdict of each number from 0; the last one goes for all higher numbers too
   */
  static Verdict byNumber(List<Verdict> byNumber) {
    List<Integer> starts = new ArrayList<>();
    for (int number = 0; number < byNumber.size(); number++) {
      if (number == 0 || !byNumber.get(number).code.equals(byNumber.get(number - 1).code)) {
        starts.add(number);
      }
    }
    List<Long> code = new Word(NUMBER, -1).load();
    code.addAll(search(starts, byNumber).code);
    return new Verdict(code);
  }

  private static Verdict search(List<Integer> starts, List<Verdict> byNumber) {
    int middle = starts.size() / 2;
    return middle == 0
        ? byNumber.get(starts.get(0))
        : branch(
            new ArrayList<>(),
            JUMP_IF_AT_LEAST,
            starts.get(middle),
            search(starts.subList(middle, starts.size()), byNumber),
            search(starts.subList(0, middle), byNumber));
  }

  /** Appends a test and both outcomes. What falls or jumps just past the test reaches the first. */
  private static Verdict branch(
      List<Long> code, int test, int value, Verdict then, Verdict otherwise) {
    int length = then.code.size();
    if (length <= LONGEST_BRANCH) {
      code.add(instruction(test, 0, length, value));
    } else {
      code.add(instruction(test, 0, 1, value));
      code.add(instruction(JUMP, 0, 0, 1));
      code.add(instruction(JUMP, 0, 0, length));
    }
    code.addAll(then.code);
    code.addAll(otherwise.code);
    return new Verdict(code);
  }

  private static Verdict returning(int action) {
    return new Verdict(List.of(instruction(RETURN, 0, 0, action)));
  }

  /** Packs a struct sock_filter, little-endian. */
  private static long instruction(int operation, int ifTrue, int ifFalse, int operand) {
    return operation | (long) ifTrue << 16 | (long) ifFalse << 24 | (long) operand << 32;
  }
}
