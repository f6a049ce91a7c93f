package dev.safeexec.errorprone;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import org.jspecify.annotations.Nullable;

/**
 * One element of an array or a collection.
 *
 * @param site the call, array or assignment that put it there, where a finding is shown
 * @param expression the argument or initializer that gave the value
 */
record Word(Value value, Count count, @Nullable Tree site, @Nullable ExpressionTree expression) {

  /** How many elements a word stands for. */
  enum Count {
    ONE,
    /** Any number, or none. */
    MANY,
    /** What code out of sight may have added to a list that it was handed. */
    STRAY
  }

  static Word one(Value value) {
    return new Word(value, Count.ONE, null, null);
  }

  static Word many(Value value) {
    return new Word(value, Count.MANY, null, null);
  }

  Word with(Value other) {
    return new Word(other, count, site, expression);
  }

  /** This word, placed by a call if nothing placed it before. */
  Word placedBy(Tree call) {
    return site == null ? new Word(value, count, call, null) : this;
  }

  boolean isUnset() {
    return value instanceof Value.None;
  }
}
