package dev.safeexec.validate;

import dev.safeexec.validate.Syntax.Fixed;
import dev.safeexec.validate.Syntax.Parts;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass over one command, from left to right. Messages quote the policy, never the command. */
final class PolicyCheck {
  private final String[] argv;
  private final Map<String, String> environment;
  private final Map<String, Validator> variables = new LinkedHashMap<>();

  /** The program and the subcommands read so far, all of them listed names. */
  private String scope;

  private int at;

  PolicyCheck(List<String> argv, Map<String, String> environment) {
    this.argv = argv.toArray(new String[0]);
    this.environment = environment;
    this.scope = this.argv[0];
  }

  List<String> against(Syntax syntax) {
    arguments(syntax.parts);
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      variable(variable.getKey(), variable.getValue());
    }
    return List.of(argv);
  }

  /** Reads every argument after the current one. */
  private void arguments(Parts parts) {
    variables.putAll(parts.variables);
    prefix(parts.prefix);
    int operands = 0;
    boolean dashes = false;
    boolean lastSeen = false;
    while (++at < argv.length) {
      if (!dashes && parts.afterDashes != null && argv[at].equals("--")) {
        dashes = true;
      } else if (dashes || !option(parts)) {
        if (!parts.subcommands.isEmpty()) {
          arguments(subcommand(parts));
          return;
        }
        lastSeen = at == argv.length - 1 && operands >= parts.positions.size();
        operand(parts, operands++, dashes);
      }
    }
    if (!parts.subcommands.isEmpty()) {
      throw refused("a subcommand is missing. Listed: " + parts.subcommands.keySet());
    }
    if (operands < parts.positions.size()) {
      throw refused("operand " + (operands + 1) + " is missing");
    }
    if (parts.last != null && !lastSeen) {
      throw refused("the command must end with its last operand");
    }
  }

  private void prefix(List<Fixed> prefix) {
    for (Fixed required : prefix) {
      Validator validator = required.validator();
      if (++at == argv.length || (validator == null && !argv[at].equals(required.text()))) {
        throw refused("the arguments must start with " + prefix);
      }
      if (validator != null) {
        argv[at] = value("a required value", validator, 0);
      }
    }
  }

  private Parts subcommand(Parts parts) {
    Syntax subcommand = parts.subcommands.get(argv[at]);
    if (subcommand == null) {
      throw refused("it is not a listed subcommand. Listed: " + parts.subcommands.keySet());
    }
    scope += " " + argv[at];
    return subcommand.parts;
  }

  /** Reads a flag, or an option with its value. Returns false if the argument is neither. */
  private boolean option(Parts parts) {
    String argument = argv[at];
    if (parts.flags.contains(argument)) {
      return true;
    }
    Validator separate = parts.options.get(argument);
    if (separate != null) {
      nextValue(argument, separate);
      return true;
    }
    for (Map.Entry<String, Validator> option : parts.attached.entrySet()) {
      String name = option.getKey();
      if (argument.startsWith(name) && argument.startsWith("=", name.length())) {
        argv[at] = name + "=" + value(name, option.getValue(), name.length() + 1);
        return true;
      }
    }
    if (!looksLikeOption(argument)) {
      return false;
    }
    if (!parts.clusters || argument.startsWith("--")) {
      throw unlistedOption(parts);
    }
    cluster(parts);
    return true;
  }

  private void cluster(Parts parts) {
    String cluster = argv[at];
    for (int end = 2; end <= cluster.length(); end++) {
      String name = "-" + cluster.charAt(end - 1);
      Validator option = parts.options.get(name);
      if (option != null && end == cluster.length()) {
        nextValue(name, option);
      } else if (option != null) {
        String value = value(name, option, end);
        // Without a value here, the program would take the next argument. Some also drop an '='.
        if (value.isEmpty() || value.startsWith("=")) {
          throw refused("pass the value of " + name + " as an argument of its own");
        }
        argv[at] = cluster.substring(0, end) + value;
        return;
      } else if (!parts.flags.contains(name)) {
        throw unlistedOption(parts);
      }
    }
  }

  private void nextValue(String name, Validator validator) {
    if (++at == argv.length) {
      throw refused("the value of " + name + " is missing");
    }
    argv[at] = value(name, validator, 0);
  }

  private void operand(Parts parts, int position, boolean dashes) {
    Validator validator;
    if (position < parts.positions.size()) {
      validator = parts.positions.get(position);
    } else if (parts.last != null && at == argv.length - 1) {
      validator = parts.last;
    } else {
      validator = dashes ? parts.afterDashes : parts.rest;
    }
    if (validator == null) {
      throw refused("no operand is listed for this place");
    }
    argv[at] = value("operand " + (position + 1), validator, 0);
    if (!dashes && looksLikeOption(argv[at])) {
      throw refused("its validator turned an operand into an option");
    }
  }

  private String value(String role, Validator validator, int start) {
    try {
      return validator.check(argv[at].substring(start));
    } catch (ArgumentRejectedException e) {
      throw refusal("argument " + at + " (" + role + ")", e.getMessage());
    }
  }

  private void variable(String name, String value) {
    Validator validator = variables.get(name);
    String what = "the environment variable " + name.replaceAll("\\P{Graph}", "?");
    if (validator == null) {
      throw refusal(what, "it is not listed. Listed: " + variables.keySet());
    }
    String checked;
    try {
      checked = validator.check(value);
    } catch (ArgumentRejectedException e) {
      throw refusal(what, e.getMessage());
    }
    if (!checked.equals(value)) {
      throw refusal(what, "its validator would rewrite it. Set it to what the validator returns");
    }
  }

  private static boolean looksLikeOption(String argument) {
    return argument.length() > 1 && argument.charAt(0) == '-';
  }

  private ArgumentRejectedException unlistedOption(Parts parts) {
    Set<String> listed = new LinkedHashSet<>(parts.flags);
    listed.addAll(parts.options.keySet());
    for (String name : parts.attached.keySet()) {
      listed.add(parts.options.containsKey(name) ? name : name + "=");
    }
    return refused("it is not a listed option. Listed: " + listed);
  }

  private ArgumentRejectedException refused(String reason) {
    return refusal(at < argv.length ? "argument " + at : "the command", reason);
  }

  private ArgumentRejectedException refusal(String what, @Nullable String reason) {
    return new ArgumentRejectedException(
        "The policy for " + scope + " refuses " + what + ": " + reason);
  }
}
