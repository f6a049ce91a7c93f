package dev.safeexec.internal.ipc.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Jimfs;
import dev.safeexec.fork.MessageException;
import dev.safeexec.internal.ipc.codec.Specimens.Blocks;
import dev.safeexec.internal.ipc.codec.Specimens.Specimen;
import dev.safeexec.internal.ipc.codec.Specimens.Tree;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("one-engine")
class LimitsTest {
  record Link(Link next) {}

  record Percent(int value) {
    Percent {
      if (value > 100) {
        throw new IllegalArgumentException("over 100");
      }
    }
  }

  record Unchecked(int value) {}

  record Names(SortedSet<String> sorted, Set<List<String>> groups) {}

  @Test
  void sizeLimitIsExactAndLeavesEarlierMessagesWhole() {
    WireFormat<byte[]> wire = WireFormats.of(byte[].class);
    Encoder out = new Encoder(102);
    wire.write(new byte[100], out);

    assertThatThrownBy(() -> wire.write(new byte[101], out))
        .isInstanceOf(MessageException.class)
        .hasMessageContaining("limit of 102 bytes");
    assertThat(out.size()).isEqualTo(102);
    wire.write(new byte[100], out);
    assertThat(out.size()).isEqualTo(204);
  }

  @Test
  void oversizedMessageIsRefusedBeforeRoomIsMadeForIt() {
    Encoder out = new Encoder(1 << 20);

    assertThatThrownBy(() -> WireFormats.of(long[].class).write(new long[1 << 20], out))
        .isInstanceOf(MessageException.class);
    assertThat(out.array().length).isLessThan(1024);
  }

  @Test
  void depthLimitIsTheSameOnBothSides() {
    WireFormat<Link> wire = WireFormats.of(Link.class);
    Link chain = null;
    for (int i = 0; i < WireFormat.MAX_DEPTH; i++) {
      chain = new Link(chain);
    }
    Link tooLong = new Link(chain);
    byte[] deepest = WireFormats.encode(wire, chain);
    byte[] deeper = Arrays.copyOf(deepest, deepest.length + 1);
    deeper[deepest.length - 1] = 1;

    assertThat(WireFormats.encode(wire, WireFormats.decode(wire, deepest))).isEqualTo(deepest);
    assertThatThrownBy(() -> WireFormats.encode(wire, tooLong)).hasMessageContaining("1000 levels");
    assertThatThrownBy(() -> WireFormats.decode(wire, deeper)).hasMessageContaining("1000 levels");
  }

  @Test
  void cycleIsRefused() {
    Tree tree = new Tree(null, new ArrayList<>());
    tree.rest().add(tree);

    assertThatThrownBy(() -> WireFormats.encode(WireFormats.of(Specimen.class), tree))
        .isInstanceOf(MessageException.class)
        .hasMessageContaining("contains itself");
  }

  @Test
  void lengthBeyondTheFrameIsRefused() {
    byte[] twoBillionItems = {1, -2, -1, -1, -1, 7};
    for (Class<?> type : List.of(byte[].class, long[].class, String.class, Blocks[].class)) {
      assertThatThrownBy(() -> WireFormats.decode(WireFormats.of(type), twoBillionItems))
          .isInstanceOf(MessageException.class)
          .hasMessageContaining("corrupt")
          .hasNoCause();
    }
  }

  @Test
  void receivedRecordPassesThroughItsConstructor() {
    byte[] bytes = WireFormats.encode(WireFormats.of(Unchecked.class), new Unchecked(101));

    assertThatThrownBy(() -> WireFormats.decode(WireFormats.of(Percent.class), bytes))
        .isInstanceOf(MessageException.class)
        .hasMessageContaining("Percent")
        .hasRootCauseMessage("over 100");
  }

  @Test
  void collectionThatWouldArriveChangedIsRefused() {
    WireFormat<Names> wire = WireFormats.of(Names.class);
    Names reversed = new Names(new TreeSet<>(Comparator.reverseOrder()), null);
    Names twins = new Names(null, Collections.newSetFromMap(new IdentityHashMap<>()));
    twins.groups().addAll(List.of(new ArrayList<>(), new ArrayList<>()));

    assertThatThrownBy(() -> WireFormats.encode(wire, reversed)).hasMessageContaining("comparator");
    assertThatThrownBy(() -> WireFormats.roundTrip(wire, twins))
        .hasMessageContaining("would be lost");
  }

  @Test
  void pathOfAnotherFileSystemIsRefused() throws Exception {
    try (FileSystem other = Jimfs.newFileSystem()) {
      assertThatThrownBy(
              () -> WireFormats.encode(WireFormats.of(Path.class), other.getPath("/etc")))
          .isInstanceOf(MessageException.class)
          .hasMessageContaining("file system");
    }
  }

  @Test
  void decoderSurvivesTheFuzzersCorpus() throws Exception {
    try (BufferedReader corpus =
        new BufferedReader(
            new InputStreamReader(
                LimitsTest.class.getResourceAsStream("corpus.txt"), StandardCharsets.US_ASCII))) {
      assertThat(corpus.lines().map(Base64.getDecoder()::decode))
          .hasSizeGreaterThan(100)
          .allSatisfy(DecoderFuzzer::fuzzerTestOneInput);
    }
  }
}
