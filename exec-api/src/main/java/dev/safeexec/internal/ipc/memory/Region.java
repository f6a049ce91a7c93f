package dev.safeexec.internal.ipc.memory;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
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
      file.mapped();
    } catch (IOException | Error e) {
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
      return new Region(MemoryFile.open(offered.path()), offered.size())
          .knownAs(offered.identity());
    }
  }

  /**
   * Makes the caller a holder of the region behind a descriptor that came from an untrusted
   * process. It takes over the descriptor, whatever happens.
   */
  public static Region adopt(int descriptor) throws IOException {
    if (descriptor < 0) {
      throw new IOException("no descriptor was free for it");
    }
    CollectionTrigger.relieve();
    boolean interrupted = Thread.interrupted();
    SealedFile file = null;
    try {
      long size = SealedFile.checkedSize(descriptor);
      String identity = MemoryFile.identityOf(SealedFile.pathOf(descriptor));
      synchronized (SHARED) {
        Region known = SHARED.get(identity);
        if (known != null) {
          return known.retain();
        }
        file = SealedFile.adopt(descriptor);
        return new Region(file, size).knownAs(identity);
      }
    } finally {
      if (file == null) {
        DescriptorSocket.closeDescriptor(descriptor);
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @CanIgnoreReturnValue
  private Region knownAs(String name) {
    identity = name;
    SHARED.put(name, this);
    return this;
  }

  /** Deletes the files that killed JVMs have left, on a system where they can leave any. */
  public static void deleteFilesOfTheDead() {
    if (!MemoryFile.NAMELESS && !PrivateFiles.WINDOWS) {
      Reservation.directories().forEach(NamedFile::deleteLinksOfTheDead);
    }
  }

  /**
   * Returns a descriptor that is safe to give to a sandbox, open until the caller releases the
   * region.
   *
   * @throws IOException if the region is an ordinary file, which the sandbox could shorten
   */
  public int sealedDescriptor() throws IOException {
    int descriptor =
        MemoryFile.NAMELESS ? Integer.parseInt(String.valueOf(locator().path().getFileName())) : -1;
    if (!SealedFile.isSealed(descriptor)) {
      throw new IOException(
          "the block lies in an ordinary file, which cannot be shared with a sandbox."
              + " Enlarge /dev/shm (in Docker, --shm-size), and leave safeexec.shm.dir unset");
    }
    return descriptor;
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
        String name = identity != null ? identity : MemoryFile.identityOf(path);
        knownAs(name);
        locator = new Locator(path, name, size);
      }
      return locator;
    }
  }

  /** Adds a holder. The caller must already be one, or be inside a {@link Lease}. */
  @CanIgnoreReturnValue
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
          if (PrivateFiles.WINDOWS) {
            mapping.unmap(); // It deletes no file that is mapped.
          }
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
