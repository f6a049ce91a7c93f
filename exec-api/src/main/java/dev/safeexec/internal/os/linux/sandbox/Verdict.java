package dev.safeexec.internal.os.linux.sandbox;

import java.util.ArrayList;
import java.util.List;

/** What a seccomp filter decides about a system call, as a tree of tests. */
sealed interface Verdict {
  Verdict ALLOW = new Action(0x7fff0000);
  Verdict KILL = new Action(0x80000000);

  /** The call waits for the answer of a {@link CallSupervisor}. */
  Verdict ASK = new Action(0x7fc00000);

  /** The end of the tests: what the filter returns. */
  record Action(int value) implements Verdict {}

  /** Chooses the word that the following tests look at. */
  record Load(Word word, Verdict next) implements Verdict {}

  /** Compares the loaded word with a value. */
  record Test(Comparison comparison, int value, Verdict then, Verdict otherwise)
      implements Verdict {}

  enum Comparison {
    EQUAL,
    AT_LEAST,
    ANY_BIT
  }

  /** The call fails with that errno. */
  static Verdict fail(int errno) {
    return new Action(0x50000 | errno);
  }

  /** Returns the low half of an argument, which is all that the kernel reads of an int. */
  static Word argument(int index) {
    return new Word(Word.ARGUMENTS + index * Long.BYTES, Word.WHOLE);
  }

  /** Returns the high half of an argument. */
  static Word highHalf(int index) {
    return new Word(Word.ARGUMENTS + index * Long.BYTES + Integer.BYTES, Word.WHOLE);
  }

  static Word architecture() {
    return new Word(Word.ARCHITECTURE, Word.WHOLE);
  }

  /** 32 bits of what the filter sees, of which those in the mask count. */
  record Word(int offset, int mask) {
    static final int WHOLE = -1;

    // Offsets in struct seccomp_data.
    private static final int NUMBER = 0;
    private static final int ARCHITECTURE = 4;
    private static final int ARGUMENTS = 16;

    Word masked(int bits) {
      return new Word(offset, bits);
    }

    /** Decides by whether it has one of the values. */
    Verdict in(List<Integer> values, Verdict then, Verdict otherwise) {
      Verdict rest = otherwise;
      for (int value : values.reversed()) {
        rest = new Test(Comparison.EQUAL, value, then, rest);
      }
      return new Load(this, rest);
    }

    Verdict is(int value, Verdict then, Verdict otherwise) {
      return in(List.of(value), then, otherwise);
    }

    Verdict hasAny(int bits, Verdict then, Verdict otherwise) {
      return new Load(this, new Test(Comparison.ANY_BIT, bits, then, otherwise));
    }
  }

  /**
   * Decides by the call's number, in a binary search.
   *
   * @param byNumber the verdict of each number from 0; the last one goes for all higher numbers too
   */
  @SuppressWarnings("ReferenceEquality") // Neighbours that share a verdict share the object.
  static Verdict byNumber(List<Verdict> byNumber) {
    List<Integer> starts = new ArrayList<>();
    for (int number = 0; number < byNumber.size(); number++) {
      if (number == 0 || byNumber.get(number) != byNumber.get(number - 1)) {
        starts.add(number);
      }
    }
    return new Load(new Word(Word.NUMBER, Word.WHOLE), search(starts, byNumber));
  }

  private static Verdict search(List<Integer> starts, List<Verdict> byNumber) {
    int middle = starts.size() / 2;
    return middle == 0
        ? byNumber.get(starts.getFirst())
        : new Test(
            Comparison.AT_LEAST,
            starts.get(middle),
            search(starts.subList(middle, starts.size()), byNumber),
            search(starts.subList(0, middle), byNumber));
  }
}
