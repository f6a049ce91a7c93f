package dev.safeexec.errorprone.index;

import com.sun.tools.javac.code.Symbol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Numbers members so that each comes after those it depends on, as far as cycles allow. */
public final class CalleesFirst {
  private record Visit(Member member, Iterator<Member> rest) {}

  private final ProjectIndex index;
  private final Map<Member, Integer> ranks = new HashMap<>();
  private final Set<Member> seen = new HashSet<>();

  public CalleesFirst(ProjectIndex index) {
    this.index = index;
  }

  public int rank(Member member) {
    // A chain of calls can be longer than the stack is deep.
    Deque<Visit> path = new ArrayDeque<>();
    enter(member, path);
    while (!path.isEmpty()) {
      Visit visit = path.element();
      if (visit.rest().hasNext()) {
        enter(visit.rest().next(), path);
      } else {
        ranks.put(path.pop().member(), ranks.size());
      }
    }
    return Objects.requireNonNull(ranks.get(member));
  }

  private void enter(Member member, Deque<Visit> path) {
    if (seen.add(member)) {
      List<Member> needed = new ArrayList<>(index.assignersOf(member.symbol));
      for (Symbol used : member.uses) {
        Member other = index.member(used);
        if (other != null) {
          needed.add(other);
        }
      }
      path.push(new Visit(member, needed.iterator()));
    }
  }
}
