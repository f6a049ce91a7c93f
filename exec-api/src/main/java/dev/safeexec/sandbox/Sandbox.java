package dev.safeexec.sandbox;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.run.start.Engines;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a program and all its descendants may touch. It is immutable: each method returns a copy.
 *
 * <p>A sandbox needs neither root nor a container, and binds root too. Where it cannot be enforced,
 * the start fails with a {@code StartException}; {@link #support} tells that beforehand.
 */
public final class Sandbox {
  private static final Sandbox EMPTY =
      new Sandbox(List.of(), List.of(), Collections.emptySortedSet(), false);

  private final List<Path> readable;
  private final List<Path> writable;
  private final SortedSet<Integer> ports;
  private final boolean network;

  private Sandbox(
      List<Path> readable, List<Path> writable, SortedSet<Integer> ports, boolean network) {
    this.readable = readable;
    this.writable = writable;
    this.ports = ports;
    this.network = network;
  }

  /**
   * Returns a sandbox in which ordinary programs start. It grants the program itself, the system's
   * programs, libraries and public configuration, and a private {@code HOME} and {@code TMPDIR}
   * that is deleted afterwards. It grants no other file, not even the working directory, no
   * network, and no reach into processes outside the tree. Of the JVM's environment only {@code
   * PATH}, the locale and the time zone are inherited.
   */
  public static Sandbox create() {
    return EMPTY;
  }

  /** Tells what this system can enforce. The first call runs a self-test. */
  public static SandboxSupport support() {
    return new SandboxSupport(Engines.current().sandboxAbilities());
  }

  /**
   * Grants reading and running files, or whole directory trees. A relative path starts at the JVM's
   * working directory. A path that is a link grants its target; a link inside a tree grants
   * nothing. If a path does not exist when the command starts, the start fails.
   */
  public Sandbox read(Path... paths) {
    return new Sandbox(with(readable, paths), writable, ports, network);
  }

  /**
   * Grants what {@link #read} does, and also writing, and in a tree creating, renaming and
   * deleting. The program can leave links there that lead anywhere, so do not follow links in what
   * it wrote.
   */
  public Sandbox write(Path... paths) {
    return new Sandbox(readable, with(writable, paths), ports, network);
  }

  /** Grants outgoing TCP to that port of any host, without DNS. It needs Linux 6.7. */
  public Sandbox connect(int port) {
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("A port is from 1 to 65535, but this is " + port + ".");
    }
    SortedSet<Integer> more = new TreeSet<>(ports);
    more.add(port);
    return new Sandbox(readable, writable, Collections.unmodifiableSortedSet(more), network);
  }

  /** Grants IP networking in both directions, with DNS and the loopback. No Unix sockets. */
  public Sandbox network() {
    return new Sandbox(readable, writable, ports, true);
  }

  /** Returns the absolute paths given to {@link #read}. */
  public List<Path> readable() {
    return readable;
  }

  /** Returns the absolute paths given to {@link #write}. */
  public List<Path> writable() {
    return writable;
  }

  /** Returns the ports given to {@link #connect}, in ascending order. */
  public Set<Integer> ports() {
    return ports;
  }

  /** Tells whether {@link #network} was called. */
  public boolean allowsNetwork() {
    return network;
  }

  private static List<Path> with(List<Path> granted, Path... paths) {
    Set<Path> all = new LinkedHashSet<>(granted);
    for (Path path : paths) {
      all.add(absolute(path));
    }
    return List.copyOf(all);
  }

  static Path absolute(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new IllegalArgumentException(
          "The path is not on the default file system, so another program cannot reach it.");
    }
    if (path.toString().isEmpty()) {
      // As from a setting that was left blank.
      throw new IllegalArgumentException(
          "The path is empty. For the working directory, use Path.of(\".\").");
    }
    return path.toAbsolutePath();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sandbox that
        && Set.copyOf(readable).equals(Set.copyOf(that.readable))
        && Set.copyOf(writable).equals(Set.copyOf(that.writable))
        && ports.equals(that.ports)
        && network == that.network;
  }

  @Override
  public int hashCode() {
    return Objects.hash(Set.copyOf(readable), Set.copyOf(writable), ports, network);
  }

  /** Lists the grants, as in {@code Sandbox[read /in/a.png, write /out, no network]}. */
  @Override
  public String toString() {
    List<String> grants = new ArrayList<>();
    for (Path path : readable) {
      grants.add("read " + path);
    }
    for (Path path : writable) {
      grants.add("write " + path);
    }
    for (int port : ports) {
      grants.add("connect " + port);
    }
    if (network || ports.isEmpty()) {
      grants.add(network ? "network" : "no network");
    }
    return "Sandbox" + MessageText.escape(grants.toString());
  }
}
