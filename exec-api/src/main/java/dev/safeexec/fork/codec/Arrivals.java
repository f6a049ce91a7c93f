package dev.safeexec.fork.codec;

/** The shared memory of the message being read. */
final class Arrivals {
  final MemoryLink link;

  Arrivals(MemoryLink link) {
    this.link = link;
  }

  void abandon() {}
}
