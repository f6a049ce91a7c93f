import java.util.*;
import java.util.function.*;

/** Syntax that has nothing to do with commands, in a unit that is analysed. */
class Syntax17<T extends CharSequence & Comparable<T>> {
  sealed interface Shape permits Circle {}

  record Circle(String name, List<? extends T2> tags) implements Shape {
    Circle {
      name = name.strip();
    }
  }

  interface T2 {}

  class Inner {
    Inner(String... names) {}
  }

  <E extends List<String> & RandomAccess> void run(T text, E list, Shape shape, int[][] grid, Syntax17<T> other) {
    record Local(String script) {}
    enum Kind { A }
    interface Hook { String get(); }
    Object literals = List.of(byte[].class, void.class, grid.length, grid.clone());
    other.new Inner("a") {};
    Runnable both = (Runnable & java.io.Serializable) () -> {};
    IntFunction<int[]> make = int[]::new;
    Supplier<Supplier<String>> nested = () -> super::toString;
    synchronized (this) {
      assert grid[0][0]++ > 0 : list;
      new ProcessBuilder("sh", "-c", new Local("a").script() + Kind.A + int.class.getModifiers());
      new ProcessBuilder("sh", "-c", "a" + text); // SHELL
      new ProcessBuilder("sh", "-c", list.get(0)); // SHELL
    }
    if (shape instanceof Circle circle) {
      new ProcessBuilder("sh", "-c", circle.name()); // SHELL
    }
  }
}
