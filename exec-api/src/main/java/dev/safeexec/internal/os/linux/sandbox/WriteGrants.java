package dev.safeexec.internal.os.linux.sandbox;

import java.util.ArrayList;
import java.util.List;

/**
 * The files and trees that a sandbox may write to. They are pinned, so that a grant follows its
 * directory through a rename, as Landlock's does. One thread at a time may use it.
 */
final class WriteGrants implements AutoCloseable {
  private final List<List<OpenFile>> layers = new ArrayList<>();

  /** Begins another sandbox's grants. A file must be in those of each. */
  void addLayer() {
    layers.add(new ArrayList<>());
  }

  /** Adds to the last layer, and returns the pinned file, which stays this object's. */
  OpenFile add(byte[] path) throws ErrnoException {
    OpenFile grant = OpenFile.pin(path);
    layers.getLast().add(grant);
    return grant;
  }

  boolean contain(OpenFile file) throws ErrnoException {
    String location = file.location();
    for (List<OpenFile> layer : layers) {
      if (!anyHolds(layer, location)) {
        return false;
      }
    }
    return !layers.isEmpty();
  }

  private static boolean anyHolds(List<OpenFile> grants, String location) throws ErrnoException {
    for (OpenFile grant : grants) {
      String top = grant.location();
      if (location.equals(top) || location.startsWith(top.equals("/") ? top : top + "/")) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    for (List<OpenFile> layer : layers) {
      for (OpenFile grant : layer) {
        grant.close();
      }
    }
    layers.clear();
  }
}
