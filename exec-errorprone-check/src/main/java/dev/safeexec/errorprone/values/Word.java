package dev.safeexec.errorprone.values;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import org.jspecify.annotations.Nullable;

/**
 * One element of an array or a collection.
 *
 * @param site the call, array or assignment that put it there, where a finding is shown
 * @param expression the argument or initializer that gave the value
 */
public record Word(
    Value value, Count count, @Nullable Tree site, @Nullable ExpressionTree expression) {

  /** How many elements a word stands for. */
  public enum Count {
    ONE,
    /** Any number, or none. */
    MANY,
    /** What code out of sight may have added to a list that it was handed. */
    STRAY
  }

  public static Word one(Value value) {
    return new Word(value, Count.ONE, null, null);
  }

  public static Word many(Value value) {
    return new Word(value, Count.MANY, null, null);
  }

  public Word with(Value other) {
    return Value.same(other, value) ? this : new Word(other, count, site, expression);
  }

  /** This word, placed by a call if nothing placed it before. */
  public Word placedBy(Tree call) {
    return site == null ? new Word(value, count, call, null) : this;
  }

  public boolean isUnset() {
    return value instanceof Value.None;
  }
}
