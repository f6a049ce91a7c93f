package dev.safeexec.fork.codec;

import java.io.IOException;
import java.nio.channels.SocketChannel;

/** The side line over which two JVMs hand each other shared memory. */
public final class MemoryLink implements AutoCloseable {
  /** Takes over a connected socket. */
  public MemoryLink(SocketChannel socket) throws IOException {}

  /** Returns once the other JVM holds the parcel's memory. */
  public void deliver(Parcel parcel) throws IOException {}

  @Override
  public void close() {}
}
