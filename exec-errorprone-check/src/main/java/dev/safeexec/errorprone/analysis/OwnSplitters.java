package dev.safeexec.errorprone.analysis;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Tables;
import dev.safeexec.errorprone.values.Heap;
import dev.safeexec.errorprone.values.Splitting;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises the methods, other than the JDK's, that cut a command line into words. */
final class OwnSplitters {
  private static final CharMatcher SPELLED =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z')).or(CharMatcher.is('-'));

  private final Interpreter in;

  OwnSplitters(Interpreter in) {
    this.in = in;
  }

  /**
   * What a method returned, or the words of its argument if it goes through that character by
   * character.
   */
  Value result(MethodTree method, List<Value> arguments, Value returned) {
    MethodSymbol symbol = ASTHelpers.getSymbol(method);
    int line = lineOf(symbol);
    if (line < 0
        || line >= arguments.size()
        || !(CommandNames.splits(symbol.name.toString())
            || in.solver.hints.splitters.isSplitter(symbol))) {
      return returned;
    }
    Text word = Text.from(WordList.from(Heap.peek(returned, in.heap.store)).element());
    if (word.isCut()
        || word.shapes().stream().anyMatch(SPELLED::matchesAnyOf)
        || !in.analysis.wrappers.parameters(symbol).isEmpty()) {
      return returned;
    }
    in.heap.snapshot(returned);
    Text text =
        in.heap
            .text(arguments.get(line))
            .waive(in.waived)
            .waive(in.unit.suppressedOn(symbol.getParameters().get(line)));
    return Splitting.cut(text, Tables.WORDS, method);
  }

  /**
   * The words that a method with no code in sight gives, if it is named as a splitter; otherwise
   * null.
   */
  @Nullable Value invoke(Call call) {
    int line = lineOf(call.method());
    if (line < 0 || line >= call.size()) {
      return null;
    }
    boolean bySpace =
        call.name().matches("(split|tokenize).*")
            && (call.size() == 1 || Splitting.isSpace(in.text(call, line + 1).exact()));
    return bySpace || CommandNames.splits(call.name())
        ? Splitting.cut(in.text(call, line).waive(in.waived), Tables.WORDS, call.tree())
        : null;
  }

  /**
   * Runs a method of a class that is named as a tokenizer, whose instances stand for their words.
   * Returns null for any other method, and for a tokenizer that is not known to cut at spaces.
   */
  @Nullable Value tokenizer(Call call) {
    MethodSymbol method = call.method();
    if (method.isStatic() || !in.kinds.isTokenizer(method.owner.type)) {
      return null;
    }
    if (method.isConstructor()) {
      return call.tree() instanceof NewClassTree
              && call.size() > 0
              && in.kinds.isString(call.parameterType(0))
          ? tokens(call)
          : null;
    }
    if (!(in.heap.snapshot(call.receiver()) instanceof WordList words)) {
      return null;
    }
    if (in.kinds.of(call.type()) == TypeKinds.Kind.SEQUENCE) {
      return words;
    }
    // One token, taken outside a loop, is parsing and not the making of an argv.
    Text token = Text.from(words.element());
    return in.loops.isRepeating() ? token : token.cutBy(null);
  }

  private WordList tokens(Call call) {
    Text line = in.text(call, 0).waive(in.waived);
    boolean given = call.size() > 1 && in.kinds.of(call.parameterType(1)) == TypeKinds.Kind.TEXT;
    String delimiters = given ? in.text(call, 1).exact() : " ";
    return delimiters != null && delimiters.contains(" ")
        ? Splitting.cut(line, Tables.WORDS, call.tree())
        : Splitting.cutAtOwn(line, delimiters, call.tree());
  }

  /**
   * An element as a method adds it that scans a line for spaces and keeps the words to itself: a
   * piece of that line is a cut word.
   */
  Value element(Value value, @Nullable ExpressionTree expression) {
    if (in.loops.isRepeating()
        && in.helpers.isInEntry()
        && expression != null
        && value instanceof Text text
        && text.shapes().stream().noneMatch(SPELLED::matchesAnyOf)
        && in.member.symbol instanceof MethodSymbol method
        && ASTHelpers.getSymbol(expression) instanceof MethodSymbol maker
        && (maker.name.contentEquals("substring")
            || in.kinds.of(maker.owner.type) == TypeKinds.Kind.BUFFER)
        && lineOf(method) < 0
        && in.solver.hints.splitters.isSplitter(method)) {
      return text.trace(origin -> origin.bulk() ? origin : origin.cutBy(in.member.tree));
    }
    return value;
  }

  /** The first string parameter of a method that returns strings, or -1. */
  private int lineOf(MethodSymbol method) {
    return in.kinds.isStrings(method.getReturnType())
        ? Iterables.indexOf(
            method.type.getParameterTypes(), type -> in.kinds.is(type, "java.lang.CharSequence"))
        : -1;
  }
}
