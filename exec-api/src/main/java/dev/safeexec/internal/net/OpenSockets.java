package dev.safeexec.internal.net;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The sockets that this process had open at one moment, as Linux lists them. */
public final class OpenSockets {
  /** Descriptors by the socket's name, which unlike a descriptor is not used again. */
  private final Map<String, Integer> descriptors = new HashMap<>();

  private OpenSockets() {}

  /** Takes a snapshot. */
  public static OpenSockets now() throws IOException {
    OpenSockets sockets = new OpenSockets();
    try (DirectoryStream<Path> links = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path link : links) {
        try {
          String target = Files.readSymbolicLink(link).toString();
          if (target.startsWith("socket:")) {
            sockets.descriptors.put(target, Integer.valueOf(link.getFileName().toString()));
          }
        } catch (NoSuchFileException expected) {
          // Closed since it was listed.
        }
      }
    }
    return sockets;
  }

  /** Returns the descriptors of the sockets that have been opened since, and are open still. */
  public Collection<Integer> newer() throws IOException {
    Map<String, Integer> current = now().descriptors;
    current.keySet().removeAll(descriptors.keySet());
    return current.values();
  }
}
