package dev.safeexec.errorprone.values;

import com.sun.source.tree.Tree;
import java.util.Set;

/** A mutable object: an array, a collection, a string builder or a command builder. */
public final class HeapObject {
  public final int slot;
  public final Tree site;

  /** The content on paths that have not written to it. */
  public final Value initial;

  /** Whether a library will run the content, so that each change to it is a change to an argv. */
  public boolean launched;

  /** Whether this is one entry's copy of what a field holds. */
  public boolean copyOfField;

  /** The rules that are suppressed on a variable that holds this object. */
  public Set<Rule> waived = Set.of();

  /** What a {@code StringJoiner} puts between its parts. */
  public Text separator = Text.EMPTY;

  HeapObject(int slot, Tree site, Value initial) {
    this.slot = slot;
    this.site = site;
    this.initial = initial;
  }
}
