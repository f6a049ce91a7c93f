package dev.safeexec.internal.ipc.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One block of shared memory in this process. However often the block arrives, the process has one
 * descriptor and one mapping for it, which go when the last holder releases it.
 */
public final class Region {
  /** The regions known to other processes, by identity. Also the lock for all mutable state. */
  private static final Map<String, Region> SHARED = new HashMap<>();

  private final MemoryFile file;
  private final long size;
  final Mapping mapping;

  private int holders = 1;
  private @Nullable String identity;
  private @Nullable Locator locator;

  private Region(MemoryFile file, long size) throws IOException {
    this.file = file;
    this.size = size;
    try {
      // Mapping past the end would lengthen the file.
      if (file.channel.size() != size) {
        throw new IOException("The file behind the shared memory has another size.");
      }
      this.mapping = new Mapping(file.channel, size);
    } catch (IOException e) {
      file.close();
      throw e;
    }
    CollectionTrigger.add(size);
  }

  /**
   * Makes a zeroed region with one holder, the caller.
   *
   * @param systemCalls whether the linux engine is in use
   */
  public static Region allocate(long size, boolean systemCalls) throws IOException {
    CollectionTrigger.relieve();
    // A file channel closes itself when an interrupted thread uses it.
    boolean interrupted = Thread.interrupted();
    try {
      return new Region(Reservation.reserve(size, systemCalls), size);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Makes the caller a holder of a region that another process holds at this moment. */
  public static Region attach(Locator offered) throws IOException {
    CollectionTrigger.relieve();
    synchronized (SHARED) {
      Region known = SHARED.get(offered.identity());
      if (known != null) {
        return known.retain();
      }
      // In another pid namespace, the same path is some other process's file.
      if (MemoryFile.NAMELESS
          && !MemoryFile.identityOf(offered.path()).equals(offered.identity())) {
        throw new IOException(offered.path() + " is not the shared memory that was offered.");
      }
      Region region = new Region(MemoryFile.open(offered.path()), offered.size());
      region.identity = offered.identity();
      SHARED.put(offered.identity(), region);
      return region;
    }
  }

  /** Returns the length in bytes. */
  public long size() {
    return size;
  }

  /** Says where another process can attach, until the caller releases the region. */
  public Locator locator() throws IOException {
    synchronized (SHARED) {
      if (locator == null) {
        Path path = file.path();
        if (identity == null) {
          identity = MemoryFile.identityOf(path);
          SHARED.put(identity, this);
        }
        locator = new Locator(path, identity, size);
      }
      return locator;
    }
  }

  /** Adds a holder. The caller must already be one, or be inside a {@link Lease}. */
  public Region retain() {
    synchronized (SHARED) {
      holders++;
      return this;
    }
  }

  /** Removes a holder. */
  public void release() {
    boolean last = false;
    try {
      synchronized (SHARED) {
        last = --holders == 0;
        if (last) {
          SHARED.remove(identity);
          // Under the lock, so that a new region for the same file cannot find this descriptor.
          file.close();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot close the file behind shared memory.", e);
    } finally {
      if (last) {
        mapping.unmap();
        CollectionTrigger.remove(size);
      }
    }
  }
}
