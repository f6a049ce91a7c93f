package dev.safeexec.benchmarks.memory;

import static dev.safeexec.benchmarks.memory.MemoryTable.nanos;

import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.codec.Encoder;
import dev.safeexec.internal.ipc.codec.WireFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The codec beside Java serialization, which is what the JDK offers for the same job. */
final class Encodings {
  record Order(long id, String item, double price) implements Serializable {}

  record Orders(List<Order> all) implements Serializable {}

  record Index(Map<String, Instant> seen) implements Serializable {}

  private Encodings() {}

  static void print() throws Exception {
    MemoryTable.heading("Encode and decode, ns", "Codec", "Java serialization");
    row("A record of three fields", new Order(42, "green tea", 4.5));
    row(
        "A list of 100,000 of them",
        new Orders(IntStream.range(0, 100_000).mapToObj(i -> new Order(i, "é" + i, i)).toList()));
    row(
        "A map of 10,000 names to instants",
        new Index(
            IntStream.range(0, 10_000)
                .boxed()
                .collect(Collectors.toMap(i -> "name " + i, i -> Instant.ofEpochMilli(i)))));
    row("A million ASCII characters", "0123456789".repeat(100_000));
    row("A million Cyrillic characters", "абвгдежзик".repeat(100_000));
    row("A million doubles", new double[1_000_000]);
  }

  private static void row(String work, Object value) throws Exception {
    WireFormat<Object> wire = ForkInternals.wireFormat(value.getClass(), Encodings.class);
    Encoder out = new Encoder(64 << 20);
    Object[] last = new Object[1];
    MemoryTable.row(
        work,
        nanos(times -> {
          for (int i = 0; i < times; i++) {
            out.clear();
            wire.write(value, out);
            last[0] = wire.read(out.view(), null);
          }
        }),
        nanos(times -> {
          for (int i = 0; i < times; i++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
              objects.writeObject(value);
            }
            last[0] =
                new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
          }
        }));
  }
}
