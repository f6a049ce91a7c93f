package dev.safeexec.internal.ipc.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.fork.Codec;
import dev.safeexec.fork.UseCodec;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Currency;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentMap;

/** Message types that between them reach every form. */
@SuppressWarnings("ArrayRecordComponent")
final class Specimens {
  private Specimens() {}

  sealed interface Specimen {}

  record Primitives(boolean z, byte b, short s, char c, int i, long j, float f, double d)
      implements Specimen {}

  record Boxes(Boolean z, Byte b, Short s, Character c, Integer i, Long j, Float f, Double d)
      implements Specimen {}

  record Text(String text, Tag tag) implements Specimen {}

  record Blocks(
      boolean[] z, byte[] b, short[] s, char[] c, int[] i, long[] j, float[] f, double[][] d)
      implements Specimen {}

  record Sequences(
      List<String> list,
      Set<Long> set,
      SortedSet<Integer> sorted,
      EnumSet<Suit> suits,
      Deque<Suit> deque,
      Optional<String> optional,
      Text[] array)
      implements Specimen {}

  record Maps(
      Map<String, List<Integer>> plain,
      SortedMap<Integer, String> sorted,
      ConcurrentMap<Long, Suit> concurrent,
      EnumMap<Suit, Boolean> bySuit)
      implements Specimen {}

  record Moments(
      Instant instant,
      Duration duration,
      LocalDateTime local,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      OffsetTime time)
      implements Specimen {}

  record Calendar(
      LocalDate date,
      LocalTime time,
      Period period,
      Year year,
      YearMonth month,
      MonthDay day,
      DayOfWeek weekday,
      ZoneId zone,
      ZoneOffset offset)
      implements Specimen {}

  record Numbers(
      BigInteger integer,
      BigDecimal decimal,
      UUID id,
      BitSet bits,
      OptionalInt i,
      OptionalLong j,
      OptionalDouble d,
      ByteBuffer buffer)
      implements Specimen {}

  record Places(Path path, File file, URI uri, InetAddress host, InetSocketAddress socket)
      implements Specimen {}

  record Customs(Locale locale, Currency currency, Charset charset) implements Specimen {}

  record Tree(Specimen left, List<Specimen> rest) implements Specimen {}

  record Outcomes(Outcome<List<Suit>, String> outcome) implements Specimen {}

  record Empty() implements Specimen {}

  enum Suit implements Specimen {
    CLUBS,
    HEARTS {
      @Override
      public String toString() {
        return "a constant with a body";
      }
    },
    SPADES
  }

  sealed interface Outcome<V, E> {}

  record Won<A, B>(A value) implements Outcome<A, B> {}

  /** Its variables come in the other order. */
  record Lost<B, A>(B error) implements Outcome<A, B> {}

  @UseCodec(TagCodec.class)
  record Tag(String name) {}

  static final class TagCodec implements Codec<Tag> {
    @Override
    public byte[] encode(Tag tag) {
      return tag.name().getBytes(UTF_8);
    }

    @Override
    public Tag decode(byte[] bytes) {
      return new Tag(new String(bytes, UTF_8));
    }
  }
}
