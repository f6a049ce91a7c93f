package dev.safeexec.errorprone.values;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The non-constant expressions in a text: for each rule, the first that came by each way. */
public record Origins(List<Origin> all) {
  public static final Origins NONE = new Origins(List.of());

  /** Origins beyond this many lose their way, and are reported at the sink. */
  private static final int MAX_TRACED = 16;

  public static Origins of(Origin origin) {
    return origin.rules().isEmpty() ? NONE : new Origins(List.of(origin));
  }

  public boolean isEmpty() {
    return all.isEmpty();
  }

  /** The first origin that a rule objects to. */
  public @Nullable Origin get(Rule rule) {
    for (Origin origin : all) {
      if (origin.rules().contains(rule)) {
        return origin;
      }
    }
    return null;
  }

  public boolean has(Rule rule) {
    return get(rule) != null;
  }

  /** Whether another set would add nothing to this one. */
  public boolean covers(Origins other) {
    return and(other).all.size() == all.size();
  }

  /** Both sets; this very one if the other adds nothing. */
  public Origins and(Origins other) {
    if (equals(other) || other.isEmpty()) {
      return this;
    }
    if (isEmpty()) {
      return other;
    }
    Origins both = this;
    for (Origin origin : other.all) {
      both = both.and(origin);
    }
    return both;
  }

  private Origins and(Origin origin) {
    Origin rest = uncovered(origin);
    if (all.size() >= MAX_TRACED) {
      rest = uncovered(rest.untraced());
    }
    if (rest.rules().isEmpty()) {
      return this;
    }
    List<Origin> more = new ArrayList<>(all);
    more.add(rest);
    return new Origins(more);
  }

  private Origin uncovered(Origin origin) {
    Origin rest = origin;
    for (Origin known : all) {
      if (known.hasSameWay(origin)) {
        rest = rest.without(known.rules());
      }
    }
    return rest;
  }

  Origins uncut() {
    return map(origin -> origin.cutBy(null));
  }

  /** Each origin after a change; this very set if none changes. */
  public Origins map(UnaryOperator<Origin> change) {
    List<Origin> changed = null;
    for (int i = 0; i < all.size(); i++) {
      Origin next = change.apply(all.get(i));
      if (!next.equals(all.get(i))) {
        changed = changed == null ? new ArrayList<>(all) : changed;
        changed.set(i, next);
      }
    }
    if (changed == null) {
      return this;
    }
    Origins result = NONE;
    for (Origin origin : changed) {
      result = result.and(origin);
    }
    return result;
  }
}
