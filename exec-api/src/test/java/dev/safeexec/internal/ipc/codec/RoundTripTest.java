package dev.safeexec.internal.ipc.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.MessageException;
import dev.safeexec.internal.ipc.codec.Specimens.Specimen;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class RoundTripTest {
  private final WireFormat<Specimen> wire = WireFormats.of(Specimen.class);

  @Test
  void everyValueArrivesEqualAndInOrder() throws Exception {
    Set<Class<?>> seen = new HashSet<>();
    Encoder out = new Encoder(1 << 20);
    for (int seed = 0; seed < 5_000; seed++) {
      Specimen sent = new RandomSpecimens(seed).next();
      out.clear();
      out.writeInt(seed);
      wire.write(sent, out);

      Specimen received = wire.read(out.view().position(Integer.BYTES).slice(), null);

      assertThat(comparable(received)).as("seed %d", seed).isEqualTo(comparable(sent));
      seen.add(sent.getClass());
    }
    assertThat(seen).contains(Specimen.class.getPermittedSubclasses());
  }

  @Test
  void directBufferIsReadToItsLimit() {
    byte[] bytes = WireFormats.encode(wire, new Specimens.Text("é", null));
    ByteBuffer frame = ByteBuffer.allocateDirect(99).put(bytes).flip();

    assertThat(wire.read(frame, null)).isEqualTo(new Specimens.Text("é", null));
    assertThat(frame.hasRemaining()).isFalse();
  }

  @Test
  void messageCutShortOrPaddedIsRefused() {
    Random random = new Random(1);
    for (int seed = 0; seed < 500; seed++) {
      byte[] whole = WireFormats.encode(wire, new RandomSpecimens(seed).next());
      for (int length : new int[] {random.nextInt(whole.length), whole.length + 1}) {
        assertThatThrownBy(() -> WireFormats.decode(wire, Arrays.copyOf(whole, length)))
            .as("seed %d", seed)
            .isInstanceOf(MessageException.class)
            .hasMessageStartingWith("The message is corrupt");
      }
    }
  }

  /** Turns records, arrays and collections into nested lists, whose equality is deep. */
  private static Object comparable(Object value) throws ReflectiveOperationException {
    List<Object> parts = new ArrayList<>();
    if (value instanceof Record) {
      parts.add(value.getClass());
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        parts.add(comparable(component.getAccessor().invoke(value)));
      }
    } else if (value != null && value.getClass().isArray()) {
      parts.add(value.getClass());
      for (int i = 0; i < Array.getLength(value); i++) {
        parts.add(comparable(Array.get(value, i)));
      }
    } else if (value instanceof Collection<?> collection) {
      return comparable(Arrays.copyOf(collection.toArray(), collection.size(), Object[].class));
    } else if (value instanceof Map<?, ?> map && !(value instanceof ConcurrentMap)) {
      return List.of(comparable(map.keySet()), comparable(map.values()));
    } else {
      return value;
    }
    return parts;
  }
}
