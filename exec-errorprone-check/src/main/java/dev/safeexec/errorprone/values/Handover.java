package dev.safeexec.errorprone.values;

import com.sun.source.tree.Tree;
import org.jspecify.annotations.Nullable;

/**
 * A call that passed text to a method or a lambda of the same file.
 *
 * @param name the parameter that received it
 * @param pasted whether the caller had pasted the text into a longer string
 * @param inCommand whether that string looks like a command
 * @param stored whether the text has since been put in a field
 * @param earlier the call that passed it to the caller
 */
public record Handover(
    Tree call,
    Tree callee,
    String name,
    boolean pasted,
    boolean inCommand,
    boolean stored,
    @Nullable Handover earlier) {
  int depth() {
    return earlier == null ? 1 : 1 + earlier.depth();
  }

  Handover asStored() {
    return new Handover(call, callee, name, pasted, inCommand, true, earlier);
  }
}
