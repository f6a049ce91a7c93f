package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Iterables;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.HeapObject;
import dev.safeexec.errorprone.values.ObjectRef;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.Word;
import dev.safeexec.errorprone.values.WordList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds and changes arrays and lists, by position where the position is known. */
public final class ListOperations {
  private static final int MAX_SLOTS = 200;
  private static final Word UNSET = Word.one(Value.NONE);

  /** The end of an array whose length is not known. */
  private static final Word MORE_UNSET = Word.many(Value.NONE);

  private final Interpreter in;

  ListOperations(Interpreter in) {
    this.in = in;
  }

  /** A value as an element. An argv that is put inside another collection has been built. */
  public Word word(Value value, Tree site, @Nullable ExpressionTree expression) {
    in.closures.escape(value);
    in.launches.checkBuilt(value, site);
    in.scripts.checkAssignment(value, site);
    Value content =
        value instanceof Value.Closure
            ? in.foreign(site)
            : in.splitters.element(in.heap.snapshot(value), expression);
    if (content instanceof Text text && text.isCut() && spellsOutArgv(site)) {
      // One command for each word, as in "kill", pid, uses the words as data.
      content = text.trace(origin -> origin.pasted() ? origin : origin.cutBy(null));
    }
    return new Word(Value.waive(content, in.waived), Word.Count.ONE, site, expression);
  }

  /** Whether an array or a call lists several words, of which the first is a constant. */
  private static boolean spellsOutArgv(Tree site) {
    List<? extends ExpressionTree> words =
        switch (site) {
          case NewArrayTree array when array.getInitializers() != null -> array.getInitializers();
          case NewClassTree creation -> creation.getArguments();
          case MethodInvocationTree call -> call.getArguments();
          default -> List.of();
        };
    return words.size() > 1 && ASTHelpers.constValue(words.getFirst()) instanceof String;
  }

  WordList ofEach(List<Call.Argument> arguments, Tree site) {
    WordList words = WordList.EMPTY;
    for (Call.Argument argument : arguments) {
      words = words.plus(word(argument.value(), site, argument.tree()));
    }
    return words;
  }

  /** The elements of a collection that a call copies. */
  public WordList copied(Value collection, Tree site) {
    WordList words = in.heap.words(collection);
    boolean unplaced = words.hasAtMost(MAX_SLOTS) && !words.summary().isConstant();
    return unplaced
        ? words.map(word -> word.placedBy(site).with(Value.waive(word.value(), in.waived)))
        : words;
  }

  /** A call's arguments from some position on, with those that are arrays or lists opened up. */
  public WordList flattened(Call call, int start) {
    WordList words = WordList.EMPTY;
    for (int i = start; i < call.size(); i++) {
      words = words.plus(elements(call, i));
    }
    return words;
  }

  /** As {@link #flattened}, for a call that only turns the elements into text. */
  public WordList flattenedForText(Call call, int start) {
    WordList words = WordList.EMPTY;
    for (int i = start; i < call.size(); i++) {
      Value value = in.heap.snapshot(call.value(i));
      words = value instanceof WordList several ? words.plus(several) : words.plus(Word.one(value));
    }
    return words;
  }

  /** One argument as elements: itself, or its content if the parameter is an array or a list. */
  public WordList elements(Call call, int index) {
    TypeKinds.Kind kind = in.kinds.of(call.parameterType(index));
    boolean several =
        !call.isSpread(index)
            && (kind == TypeKinds.Kind.SEQUENCE || kind == TypeKinds.Kind.LAUNCHER);
    return several
        ? copied(call.value(index), call.tree())
        : ofEach(List.of(call.arguments().get(index)), call.tree());
  }

  Value newArray(NewArrayTree tree) {
    WordList words = WordList.EMPTY;
    tree.getDimensions().forEach(in::evaluate);
    if (tree.getInitializers() != null) {
      for (ExpressionTree initializer : tree.getInitializers()) {
        words = words.plus(word(in.evaluate(initializer), tree, initializer));
      }
    } else if (tree.getDimensions().size() > 1) {
      words = WordList.anyOf(in.foreign(tree));
    } else {
      Integer size = ASTHelpers.constValue(tree.getDimensions().get(0), Integer.class);
      boolean known = size != null && size >= 0 && size <= MAX_SLOTS;
      words =
          WordList.of(
              size != null && known ? Collections.nCopies(size, UNSET) : List.of(MORE_UNSET));
    }
    if (in.kinds.of(ASTHelpers.getType(tree)) == TypeKinds.Kind.TEXT) {
      boolean characters =
          tree.getInitializers() != null
              && ((Type.ArrayType) ((JCTree) tree).type).elemtype.hasTag(TypeTag.CHAR);
      return characters ? words.joined(Text.EMPTY) : in.foreign(tree);
    }
    return words;
  }

  /** A copy of an array with room for more. */
  public static WordList withRoom(WordList words) {
    return words.plus(MORE_UNSET);
  }

  /** Changes every object that a reference may point to. */
  public void update(Value target, UnaryOperator<WordList> change) {
    if (target instanceof ObjectRef ref) {
      for (HeapObject cell : ref.cells()) {
        in.heap.write(cell, change.apply(WordList.from(in.heap.read(cell))));
        if (cell.launched) {
          in.launches.check(cell, cell.site, true);
        }
      }
    }
  }

  /** Gives every object that a reference may point to a new content. */
  void replace(Value target, Value content) {
    if (content instanceof WordList words) {
      update(target, old -> words);
    } else if (target instanceof ObjectRef ref) {
      ref.cells().forEach(cell -> in.heap.write(cell, content));
    }
  }

  public Value get(Value collection, ExpressionTree index) {
    if (collection instanceof Text characters) {
      return characters.part();
    }
    WordList words = in.heap.words(collection);
    Integer position = ASTHelpers.constValue(index, Integer.class);
    List<List<Word>> sequences = position == null ? List.of() : words.sequences();
    if (position == null || sequences.isEmpty()) {
      return words.element();
    }
    Value found = Value.NONE;
    for (List<Word> sequence : sequences) {
      boolean exact = position >= 0 && position < fixedLength(sequence);
      found = Value.join(found, exact ? sequence.get(position).value() : words.element());
    }
    // One field picked out of a split line is parsing, not the making of an argv.
    return found instanceof Text text ? text.cutBy(null) : found;
  }

  public void set(Value array, ExpressionTree index, Word word) {
    update(
        array,
        words -> words.edit(slots -> store(slots, index, List.of(word)), () -> words.plus(word)));
  }

  /** Copies elements into an array, as {@code System.arraycopy} does. */
  public void overwrite(Value array, ExpressionTree index, WordList source) {
    List<List<Word>> sequences = source.sequences();
    List<Word> copy =
        sequences.size() == 1 ? sequences.get(0) : List.of(Word.many(source.element()));
    update(
        array, words -> words.edit(slots -> store(slots, index, copy), () -> words.plus(source)));
  }

  public void insert(Value list, @Nullable Integer index, WordList inserted) {
    update(
        list,
        words -> {
          List<List<Word>> sequences = index == null || index <= 0 ? List.of() : words.sequences();
          if (index == null || sequences.isEmpty()) {
            return Objects.equals(index, 0) ? inserted.plus(words) : words.plus(inserted);
          }
          return sequences.stream()
              .map(all -> {
                int at = Math.min(index, all.size());
                return WordList.of(all.subList(0, at))
                    .plus(inserted)
                    .plus(WordList.of(all.subList(at, all.size())));
              })
              .reduce(WordList::or)
              .orElseThrow();
        });
  }

  /**
   * Stores words from an index on. An unknown index is taken to be the first slot not yet filled.
   */
  private static void store(List<Word> slots, ExpressionTree index, List<Word> words) {
    Integer constant = ASTHelpers.constValue(index, Integer.class);
    int unset = Iterables.indexOf(slots, Word::isUnset);
    int at;
    if (constant != null && constant >= 0 && constant < MAX_SLOTS) {
      int fixed = fixedLength(slots);
      if (constant >= fixed && fixed < slots.size() && slots.get(fixed).isUnset()) {
        slots.addAll(fixed, Collections.nCopies(constant + 1 - fixed, UNSET));
      }
      at = constant < fixedLength(slots) ? constant : slots.size();
    } else if (isLast(index) && fixedLength(slots) == slots.size() && !slots.isEmpty()) {
      at = slots.size() - 1;
    } else if (unset >= 0) {
      at = unset;
    } else {
      for (Word word : words) {
        slots.replaceAll(
            old -> new Word(Value.join(old.value(), word.value()), old.count(), word.site(), null));
      }
      at = slots.isEmpty() ? 0 : -1;
    }
    for (int i = 0; at >= 0 && i < words.size(); i++, at++) {
      if (at < slots.size()
          && slots.get(at).count() == Word.Count.ONE
          && words.get(i).count() == Word.Count.ONE) {
        slots.set(at, words.get(i));
      } else {
        slots.add(at, words.get(i));
      }
    }
  }

  /** Whether an index is {@code length - 1} or {@code size() - 1}. */
  private static boolean isLast(ExpressionTree index) {
    return index.getKind() == Tree.Kind.MINUS
        && "1".equals(Syntax.constant(((BinaryTree) index).getRightOperand()))
        && Set.of("length", "size").contains(Syntax.nameOf(((BinaryTree) index).getLeftOperand()));
  }

  /** How many elements at the start have known positions. */
  private static int fixedLength(List<Word> sequence) {
    int first = Iterables.indexOf(sequence, word -> word.count() != Word.Count.ONE);
    return first < 0 ? sequence.size() : first;
  }
}
