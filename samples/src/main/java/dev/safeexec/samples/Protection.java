package dev.safeexec.samples;

import dev.safeexec.command.Command;
import dev.safeexec.sandbox.Limits;
import dev.safeexec.sandbox.Sandbox;

/**
 * Whether a sample confines and limits its program. Asking where that cannot be done would fail.
 */
record Protection(boolean sandboxed, boolean limited) {
  /** Returns as much as this system allows. */
  static Protection available() {
    return new Protection(Sandbox.support().isAvailable(), Limits.isSupported());
  }

  Command apply(Command command, Sandbox sandbox, Limits limits) {
    Command confined = sandboxed ? command.sandbox(sandbox) : command;
    return limited ? confined.limits(limits) : confined;
  }

  /** Returns the end of a sentence about the program, such as "sandboxed, with Limits[...]." */
  String describe(Limits limits) {
    String limit = limited ? "with " + limits + "." : "without limits.";
    return sandboxed ? "sandboxed, " + limit : "not sandboxed, " + limit + " " + Sandbox.support();
  }
}
