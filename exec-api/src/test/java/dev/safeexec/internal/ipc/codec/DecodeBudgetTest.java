package dev.safeexec.internal.ipc.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.MessageException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecodeBudgetTest {
  record Key(int a, int b) {}

  record Message(List<List<String>> lists, Set<Key> keys, Map<Key, Integer> table) {}

  private static final WireFormat<Message> FORMAT = WireFormats.of(Message.class);

  private static Message readUntrusted(Message message) {
    byte[] bytes = WireFormats.encode(FORMAT, message);
    assertThat(WireFormats.decode(FORMAT, bytes)).isEqualTo(message);
    return FORMAT.readUntrusted(ByteBuffer.wrap(bytes), null, 256 << 10);
  }

  private static Set<Key> keys(int step) {
    return IntStream.range(0, 300).mapToObj(i -> new Key(i, step * i)).collect(Collectors.toSet());
  }

  @Test
  void smallMessageThatWouldFillTheHeapIsRefused() {
    Message swollen = new Message(Collections.nCopies(100_000, List.of()), null, null);
    assertThatThrownBy(() -> readUntrusted(swollen))
        .isInstanceOf(MessageException.class)
        .hasMessageContainingAll("1 MiB of heap", "maxMessageSize");
  }

  @Test
  void keysThatWereMadeToCollideAreRefusedAndOthersPass() {
    Map<Key, Integer> table = keys(-31).stream().collect(Collectors.toMap(key -> key, Key::a));
    for (Message colliding :
        List.of(new Message(null, keys(-31), null), new Message(null, null, table))) {
      assertThatThrownBy(() -> readUntrusted(colliding)).hasMessageContaining("share a hash code");
    }
    Message ordinary = new Message(List.of(List.of("a")), keys(1), Map.of());
    assertThat(readUntrusted(ordinary)).isEqualTo(ordinary);
  }
}
