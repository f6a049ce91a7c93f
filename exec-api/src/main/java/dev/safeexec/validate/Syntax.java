package dev.safeexec.validate;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Policy} allows one program, or one of its subcommands, to be passed.
 *
 * <p>Immutable: each method returns a syntax that lists one thing more, and throws {@link
 * IllegalArgumentException} if that would give an argument two readings. Flags and options may come
 * in any order, any number of times, and between operands. Names match exactly: an abbreviation is
 * unlisted.
 */
@CheckReturnValue
public final class Syntax {
  static final Syntax NOTHING = new Syntax(new Parts());

  /** Never changed after construction; the final field publishes it safely. */
  final Parts parts;

  private Syntax(Parts parts) {
    if (!parts.subcommands.isEmpty() && parts.takesOperands()) {
      throw new IllegalArgumentException(
          "A syntax has subcommands or operands, not both. List the operands in the subcommand.");
    }
    this.parts = parts;
  }

  /**
   * Requires these exact arguments, in this order, before any other. Use it for the switches that
   * make a program safe, such as git's {@code --literal-pathspecs}. A second call appends.
   */
  public Syntax startsWith(String... arguments) {
    Parts next = parts.copy();
    for (String argument : arguments) {
      next.prefix.add(new Fixed(requireNonNull(argument), null));
    }
    return new Syntax(next);
  }

  /**
   * Adds one validated argument to those that {@link #startsWith} requires. {@code
   * startsWith("-i").followedBy(file)} requires an input in that very place.
   */
  public Syntax followedBy(Validator value) {
    Parts next = parts.copy();
    next.prefix.add(new Fixed("<value>", requireNonNull(value)));
    return new Syntax(next);
  }

  /** Allows options that take no value, such as {@code -l}, {@code --all} or {@code +repage}. */
  public Syntax flags(String... names) {
    Parts next = parts.copy();
    for (String name : names) {
      requireNew(name, next.options.containsKey(name) || !next.flags.add(optionName(name)));
    }
    return new Syntax(next);
  }

  /**
   * Allows an option whose value is the next argument. If the name starts with two dashes, {@code
   * --name=value} is allowed too.
   *
   * <p>The program must really take the next argument as the value. Where it does not, as with
   * git's {@code --color}, use {@link #attachedOption}.
   */
  public Syntax option(String name, Validator value) {
    requireNew(name, parts.flags.contains(name) || parts.attached.containsKey(name));
    Parts next = parts.copy();
    add(next.options, optionName(name), value);
    if (name.startsWith("--")) {
      next.attached.put(name, value);
    }
    return new Syntax(next);
  }

  /** Allows an option only as {@code name=value}. The name may also be listed as a flag. */
  public Syntax attachedOption(String name, Validator value) {
    requireNew(name, parts.options.containsKey(name));
    Parts next = parts.copy();
    add(next.attached, optionName(name), value);
    return new Syntax(next);
  }

  /**
   * Allows listed one-letter flags and options to share an argument, as {@code getopt} does: {@code
   * -la} for {@code -l -a}, and {@code -ln5} for {@code -l -n 5}.
   *
   * <p>Do not use it for a program with one-dash words. To ffmpeg, {@code -filter} is not {@code -f
   * ilter}.
   */
  public Syntax clusters() {
    Parts next = parts.copy();
    next.clusters = true;
    return new Syntax(next);
  }

  /** Requires one operand. Each call adds the next position. */
  public Syntax operand(Validator value) {
    if (parts.rest != null || parts.last != null) {
      throw new IllegalArgumentException("List each operand before operands and lastOperand.");
    }
    Parts next = parts.copy();
    next.positions.add(requireNonNull(value));
    return new Syntax(next);
  }

  /** Allows any number of operands, or none, after those that {@link #operand} requires. */
  public Syntax operands(Validator each) {
    requireNew("operands", parts.rest != null);
    Parts next = parts.copy();
    next.rest = requireNonNull(each);
    return new Syntax(next);
  }

  /** Requires the very last argument to be an operand, such as the output of a conversion. */
  public Syntax lastOperand(Validator value) {
    requireNew("lastOperand", parts.last != null);
    Parts next = parts.copy();
    next.last = requireNonNull(value);
    return new Syntax(next);
  }

  /**
   * Allows {@code --}, and any number of operands after it. Nothing after it is read as an option.
   * Operands that {@link #operand} and {@link #lastOperand} require keep their own validators on
   * either side of it.
   */
  public Syntax operandsAfterDashes(Validator each) {
    requireNew("operandsAfterDashes", parts.afterDashes != null);
    Parts next = parts.copy();
    next.afterDashes = requireNonNull(each);
    return new Syntax(next);
  }

  /**
   * Allows a subcommand, whose own syntax governs every argument after it. It inherits only the
   * environment variables. Once one subcommand is listed, a command must name one.
   */
  public Syntax subcommand(String name, UnaryOperator<Syntax> syntax) {
    if (name.isEmpty() || parts.flags.contains(name) || name.startsWith("-")) {
      throw new IllegalArgumentException("\"" + name + "\" cannot be the name of a subcommand.");
    }
    Parts next = parts.copy();
    add(next.subcommands, name, syntax.apply(NOTHING));
    return new Syntax(next);
  }

  /**
   * Allows the caller to set an environment variable. A value is never rewritten: one that the
   * validator would change, such as a relative path, is refused. Inherited variables are not
   * checked.
   */
  public Syntax env(String name, Validator value) {
    Parts next = parts.copy();
    add(next.variables, requireNonNull(name), value);
    return new Syntax(next);
  }

  private static String optionName(String name) {
    boolean marked = name.startsWith("-") || name.startsWith("+");
    if (!marked || name.length() < 2 || name.equals("--") || name.contains("=")) {
      throw new IllegalArgumentException(
          "\"" + name + "\" cannot be the name of an option. Write it as -n, --name or +name.");
    }
    return name;
  }

  private static <T> void add(Map<String, T> listed, String name, T value) {
    requireNew(name, listed.put(name, requireNonNull(value)) != null);
  }

  private static void requireNew(String name, boolean listed) {
    if (listed) {
      throw new IllegalArgumentException(name + " is listed twice.");
    }
  }

  /** An argument in a fixed place: exactly this text or, if there is a validator, a value. */
  record Fixed(String text, @Nullable Validator validator) {
    @Override
    public String toString() {
      return text;
    }
  }

  /** The listed parts, in the order of their declaration. */
  static final class Parts {
    final List<Fixed> prefix = new ArrayList<>();
    final Set<String> flags = new LinkedHashSet<>();
    final Map<String, Validator> options = new LinkedHashMap<>();
    final Map<String, Validator> attached = new LinkedHashMap<>();
    final Map<String, Syntax> subcommands = new LinkedHashMap<>();
    final Map<String, Validator> variables = new LinkedHashMap<>();
    final List<Validator> positions = new ArrayList<>();
    @Nullable Validator rest;
    @Nullable Validator last;
    @Nullable Validator afterDashes;
    boolean clusters;

    boolean takesOperands() {
      return !positions.isEmpty() || rest != null || last != null || afterDashes != null;
    }

    Parts copy() {
      Parts copy = new Parts();
      copy.prefix.addAll(prefix);
      copy.flags.addAll(flags);
      copy.options.putAll(options);
      copy.attached.putAll(attached);
      copy.subcommands.putAll(subcommands);
      copy.variables.putAll(variables);
      copy.positions.addAll(positions);
      copy.rest = rest;
      copy.last = last;
      copy.afterDashes = afterDashes;
      copy.clusters = clusters;
      return copy;
    }
  }
}
