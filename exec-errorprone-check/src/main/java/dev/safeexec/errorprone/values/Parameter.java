package dev.safeexec.errorprone.values;

import java.util.List;

/**
 * A place that code elsewhere fills: a parameter, a field that is not private, or a method's
 * result.
 *
 * @param members the key of the member, and then those of the methods that it overrides
 * @param index the position among the parameters, or one of the constants; 0 for a field
 * @param exposed whether code that the analysis never sees may fill it
 */
public record Parameter(List<String> members, int index, String name, boolean exposed, Via via) {
  public static final int RECEIVER = -1;

  /** The words that the member itself returns. */
  public static final int RESULT = -2;

  /** The string that any override of the member returns. */
  public static final int OVERRIDES = -3;

  /** How the text came from the parameter to where it is. */
  public enum Via {
    /** It is a parameter of the method whose summary is being made. */
    ENTRY,
    /** It is a parameter of a lambda or a local class, which code elsewhere calls. */
    CALLBACK,
    FIELD
  }

  Parameter stored() {
    return via == Via.FIELD ? this : new Parameter(members, index, name, exposed, Via.FIELD);
  }
}
