package dev.safeexec.errorprone;

import com.sun.source.tree.Tree;
import java.util.Set;

/** A mutable object: an array, a collection, a string builder or a command builder. */
final class Cell {
  final int slot;
  final Tree site;

  /** The content on paths that have not written to it. */
  final Value initial;

  /** Whether a library will run the content, so that each change to it is a change to an argv. */
  boolean launched;

  /** Whether this is one entry's copy of what a field holds. */
  boolean copyOfField;

  /** The rules that are suppressed on a variable that holds this object. */
  Set<Rule> waived = Set.of();

  /** What a {@code StringJoiner} puts between its parts. */
  Text separator = Text.EMPTY;

  Cell(int slot, Tree site, Value initial) {
    this.slot = slot;
    this.site = site;
    this.initial = initial;
  }
}
