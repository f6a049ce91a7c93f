package dev.safeexec.errorprone.fixes;

import com.google.common.base.Splitter;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes a string expression apart into its literal text and the values pasted into it. */
final class Concatenation {
  /** Names of values that hold several words, or shell syntax, on purpose. */
  private static final Pattern NOT_ONE_VALUE =
      Pattern.compile(
          "(?i).*(args|arguments|opts|options|flags|params|parameters|switches|command|cmd|commandline|cmdline|globs?|wildcards?"
              + "|files|paths|packages|hosts|quot.*|escap.*|join.*)");

  private static final Pattern PRINTF = Pattern.compile("%(?:(\\d{1,3})\\$)?(.?)");
  private static final Pattern BRACES = Pattern.compile("\\{(\\d{1,3})}|(['{])");
  private static final int MAX_PIECES = 200;
  private static final int MAX_DEPTH = 20;

  final List<StringPart> pieces = new ArrayList<>();

  /** Declarations that only served the expression, and go with it. */
  final List<VariableTree> obsolete = new ArrayList<>();

  private final TreeIndex outline;
  private final Findings findings;
  private final TypeKinds kinds;
  private int depth;

  private Concatenation(TreeIndex outline, Findings findings, TypeKinds kinds) {
    this.outline = outline;
    this.findings = findings;
    this.kinds = kinds;
  }

  /** The template of an expression, unless the meaning of some part of it is in doubt. */
  static Optional<Concatenation> of(
      ExpressionTree text, TreeIndex outline, Findings findings, TypeKinds kinds) {
    Concatenation template = new Concatenation(outline, findings, kinds);
    if (!template.add(text)) {
      return Optional.empty();
    }
    Set<Tree> seen = new HashSet<>();
    boolean repeatsEffect =
        template.pieces.stream()
            .anyMatch(piece -> !seen.add(piece.tree()) && !isStable(piece.tree()));
    return repeatsEffect ? Optional.empty() : Optional.of(template);
  }

  private boolean add(ExpressionTree expression) {
    depth++;
    boolean understood =
        depth < MAX_DEPTH && pieces.size() < MAX_PIECES && take(Syntax.unwrap(expression));
    depth--;
    return understood;
  }

  private boolean take(ExpressionTree tree) {
    Type type = ASTHelpers.getType(tree);
    String constant = Syntax.constant(tree);
    if (constant != null) {
      boolean named = ASTHelpers.getSymbol(tree) != null && Findings.isOneWord(constant);
      return pieces.add(
          named ? new StringPart(constant, tree, false) : StringPart.literal(constant));
    }
    if (kinds.of(type) == TypeKinds.Kind.SAFE) {
      return pieces.add(new StringPart(null, tree, false));
    }
    if (tree instanceof BinaryTree chain) {
      return Syntax.operands(chain).stream().allMatch(this::add);
    }
    if (findings.isOneValue(tree) && kinds.of(type) == TypeKinds.Kind.TEXT) {
      boolean plain =
          type != null
              && !type.hasTag(TypeTag.ARRAY)
              && !NOT_ONE_VALUE.matcher(Syntax.nameOf(tree)).matches();
      return plain && pieces.add(new StringPart(null, tree, true));
    }
    return tree instanceof MethodInvocationTree call ? call(call) : local(tree);
  }

  private boolean local(ExpressionTree use) {
    VarSymbol symbol = Syntax.local(use);
    VariableTree variable =
        symbol == null || !Syntax.neverChanges(symbol) ? null : outline.declaration(symbol);
    int start = pieces.size();
    if (variable == null
        || variable.getInitializer() == null
        || !kinds.isString(ASTHelpers.getType(use))
        || !add(variable.getInitializer())) {
      return false;
    }
    boolean removable = outline.isRemovable(variable);
    if (removable) {
      obsolete.add(variable);
    } else {
      // It stays, and so must the declarations that its initializer uses.
      obsolete.clear();
    }
    return (removable && outline.comesStraightAfter(use, variable))
        || pieces.subList(start, pieces.size()).stream().allMatch(piece -> isStable(piece.tree()));
  }

  /** Whether an expression gives the same value later, or when it is evaluated again. */
  private static boolean isStable(@Nullable ExpressionTree tree) {
    return tree == null
        || Syntax.constant(tree) != null
        || (tree instanceof IdentifierTree && Syntax.neverChanges(ASTHelpers.getSymbol(tree)));
  }

  private boolean call(MethodInvocationTree call) {
    List<? extends ExpressionTree> arguments = call.getArguments();
    ExpressionTree receiver = Syntax.receiver(call);
    String first = arguments.isEmpty() ? null : Syntax.constant(arguments.get(0));
    List<? extends ExpressionTree> rest =
        arguments.subList(Math.min(1, arguments.size()), arguments.size());
    boolean listed = Syntax.spreads(call);
    MethodSymbol method = ASTHelpers.getSymbol(call);
    return switch (method.owner.getQualifiedName() + "." + method.name) {
      case "java.lang.String.concat" -> receiver != null && add(receiver) && add(arguments.get(0));
      case "java.lang.String.format" -> listed && format(first, PRINTF, rest);
      case "java.lang.String.formatted" ->
          listed && receiver != null && format(Syntax.constant(receiver), PRINTF, arguments);
      case "java.text.MessageFormat.format" ->
          listed
              && rest.stream().allMatch(argument -> kinds.isString(ASTHelpers.getType(argument)))
              && format(first, BRACES, rest);
      case "java.lang.String.join" ->
          listed
              && first != null
              && IntStream.range(0, rest.size())
                  .allMatch(
                      i -> pieces.add(StringPart.literal(i == 0 ? "" : first)) && add(rest.get(i)));
      case "java.lang.String.replace" ->
          receiver != null && replace(Syntax.constant(receiver), first, arguments.get(1));
      case "java.lang.StringBuilder.toString", "java.lang.StringBuffer.toString" ->
          receiver != null && builder(receiver);
      default -> false;
    };
  }

  /** Adds {@code new StringBuilder(a).append(b)}. */
  private boolean builder(ExpressionTree last) {
    Deque<ExpressionTree> parts = new ArrayDeque<>();
    ExpressionTree link = last;
    while (link instanceof MethodInvocationTree call
        && Syntax.nameOf(call).equals("append")
        && call.getArguments().size() == 1) {
      parts.push(call.getArguments().get(0));
      link = Syntax.receiver(call);
    }
    return link instanceof NewClassTree start
        && start.getArguments().stream()
            .allMatch(argument -> kinds.isString(ASTHelpers.getType(argument)) && add(argument))
        && parts.stream().allMatch(this::add);
  }

  private boolean format(
      @Nullable String template, Pattern placeholder, List<? extends ExpressionTree> values) {
    if (template == null) {
      return false;
    }
    Matcher matcher = placeholder.matcher(template);
    Set<Integer> used = new HashSet<>();
    int end = 0;
    int next = 0;
    while (matcher.find()) {
      pieces.add(StringPart.literal(template.substring(end, matcher.start())));
      end = matcher.end();
      String conversion = Objects.requireNonNullElse(matcher.group(2), "s");
      if (conversion.equals("%") || conversion.equals("n")) {
        pieces.add(StringPart.literal(conversion.equals("n") ? "\n" : "%"));
        continue;
      }
      int index =
          matcher.group(1) == null
              ? next++
              : Integer.parseInt(matcher.group(1)) - (placeholder == PRINTF ? 1 : 0);
      if (!Set.of("s", "d").contains(conversion)
          || index < 0
          || index >= values.size()
          || !add(values.get(index))) {
        return false;
      }
      used.add(index);
    }
    return pieces.add(StringPart.literal(template.substring(end))) && used.size() == values.size();
  }

  private boolean replace(
      @Nullable String template, @Nullable String target, ExpressionTree value) {
    if (template == null || target == null || target.isEmpty()) {
      return false;
    }
    List<String> parts = Splitter.on(target).splitToList(template);
    return IntStream.range(0, parts.size())
        .allMatch(i -> (i == 0 || add(value)) && pieces.add(StringPart.literal(parts.get(i))));
  }
}
