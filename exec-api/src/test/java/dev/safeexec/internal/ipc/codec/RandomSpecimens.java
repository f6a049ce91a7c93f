package dev.safeexec.internal.ipc.codec;

import dev.safeexec.internal.ipc.codec.Specimens.Blocks;
import dev.safeexec.internal.ipc.codec.Specimens.Boxes;
import dev.safeexec.internal.ipc.codec.Specimens.Calendar;
import dev.safeexec.internal.ipc.codec.Specimens.Customs;
import dev.safeexec.internal.ipc.codec.Specimens.Empty;
import dev.safeexec.internal.ipc.codec.Specimens.Lost;
import dev.safeexec.internal.ipc.codec.Specimens.Maps;
import dev.safeexec.internal.ipc.codec.Specimens.Moments;
import dev.safeexec.internal.ipc.codec.Specimens.Numbers;
import dev.safeexec.internal.ipc.codec.Specimens.Outcomes;
import dev.safeexec.internal.ipc.codec.Specimens.Places;
import dev.safeexec.internal.ipc.codec.Specimens.Primitives;
import dev.safeexec.internal.ipc.codec.Specimens.Sequences;
import dev.safeexec.internal.ipc.codec.Specimens.Specimen;
import dev.safeexec.internal.ipc.codec.Specimens.Suit;
import dev.safeexec.internal.ipc.codec.Specimens.Tag;
import dev.safeexec.internal.ipc.codec.Specimens.Text;
import dev.safeexec.internal.ipc.codec.Specimens.Tree;
import dev.safeexec.internal.ipc.codec.Specimens.Won;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes specimens from a seed, with extremes and nulls far more often than chance would. */
final class RandomSpecimens {
  private static final List<String> ZONES =
      List.copyOf(new TreeSet<>(ZoneId.getAvailableZoneIds()));

  private final Random random;

  RandomSpecimens(long seed) {
    random = new Random(seed);
  }

  Specimen next() {
    return specimen(4);
  }

  private Specimen specimen(int depth) {
    return switch (random.nextInt(depth == 0 ? 14 : 17)) {
      case 0 -> primitives();
      case 1 -> boxes(primitives());
      case 2 -> text();
      case 3 -> blocks();
      case 4 -> sequences();
      case 5 -> maps();
      case 6 -> moments();
      case 7 -> calendar();
      case 8 -> numbers();
      case 9 -> places();
      case 10 -> customs();
      case 11 -> new Outcomes(pick(new Won<>(list(this::suit)), new Lost<>(string())));
      case 12 -> new Empty();
      case 13 -> suit();
      default -> new Tree(orNull(specimen(depth - 1)), list(() -> orNull(specimen(depth - 1))));
    };
  }

  private Primitives primitives() {
    return new Primitives(
        random.nextBoolean(),
        (byte) number(),
        (short) number(),
        (char) number(),
        integer(),
        number(),
        (float) real(),
        real());
  }

  private Boxes boxes(Primitives p) {
    return new Boxes(orNull(p.z()), p.b(), p.s(), p.c(), orNull(p.i()), p.j(), p.f(), p.d());
  }

  private Text text() {
    return new Text(orNull(string()), orNull(new Tag("метка " + number())));
  }

  private Blocks blocks() {
    return new Blocks(
        orNull(new boolean[] {random.nextBoolean(), random.nextBoolean()}),
        bytes(random.nextInt(300)),
        new short[] {(short) number(), (short) number()},
        string().toCharArray(),
        random.ints(random.nextInt(5)).toArray(),
        random.longs(random.nextInt(5)).toArray(),
        new float[] {(float) real()},
        list(() -> orNull(new double[] {real(), real()})).toArray(new double[0][]));
  }

  private Sequences sequences() {
    EnumSet<Suit> suits = EnumSet.noneOf(Suit.class);
    suits.addAll(list(this::suit));
    return new Sequences(
        list(() -> orNull(string())),
        new LinkedHashSet<>(list(() -> orNull(number()))),
        new TreeSet<>(list(this::integer)),
        suits,
        new ArrayDeque<>(list(this::suit)),
        Optional.ofNullable(orNull(string())),
        list(() -> orNull(text())).toArray(new Text[0]));
  }

  private Maps maps() {
    return new Maps(
        fill(new LinkedHashMap<>(), () -> orNull(string()), () -> orNull(list(this::integer))),
        fill(new TreeMap<>(), this::integer, this::string),
        fill(new ConcurrentHashMap<>(), this::number, this::suit),
        fill(new EnumMap<>(Suit.class), this::suit, random::nextBoolean));
  }

  private Moments moments() {
    Instant instant = Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
    LocalDateTime local = date().atTime(time());
    // 02:30 happened twice that night.
    ZonedDateTime overlap = LocalDateTime.of(2021, 10, 31, 2, 30).atZone(ZoneId.of("Europe/Paris"));
    return new Moments(
        pick(instant, Instant.MIN, Instant.MAX),
        Duration.ofSeconds(number(), random.nextInt(1_000_000_000)),
        local,
        local.atOffset(offset()),
        pick(instant.atZone(zone()), overlap, overlap.withLaterOffsetAtOverlap()),
        time().atOffset(offset()));
  }

  private Calendar calendar() {
    LocalDate date = date();
    return new Calendar(
        date,
        time(),
        Period.of(integer(), integer(), integer()),
        Year.from(date),
        YearMonth.from(date),
        MonthDay.from(date),
        date.getDayOfWeek(),
        pick(zone(), offset()),
        offset());
  }

  private Numbers numbers() {
    BigInteger big = new BigInteger(bytes(1 + random.nextInt(30)));
    return new Numbers(
        big,
        new BigDecimal(big, random.nextInt(-50, 50)),
        new UUID(number(), number()),
        BitSet.valueOf(bytes(random.nextInt(9))),
        pick(OptionalInt.empty(), OptionalInt.of(integer())),
        pick(OptionalLong.empty(), OptionalLong.of(number())),
        pick(OptionalDouble.empty(), OptionalDouble.of(real())),
        ByteBuffer.wrap(bytes(9)).position(random.nextInt(9)));
  }

  private Places places() {
    InetAddress host;
    try {
      host = InetAddress.getByAddress(orNull("a.example"), bytes(pick(4, 16)));
    } catch (UnknownHostException e) {
      throw new AssertionError(e);
    }
    Path undecodable = Path.of(URI.create("file:///tmp/%FF%D0%B0%20b"));
    return new Places(
        pick(Path.of(""), Path.of("../a b/./c?"), undecodable, undecodable.subpath(0, 2)),
        new File("dir", "f" + number()),
        URI.create("https://a.example/%20?q=" + number()),
        host,
        pick(
            new InetSocketAddress(host, random.nextInt(65_536)),
            InetSocketAddress.createUnresolved("b.example", 80)));
  }

  private Customs customs() {
    return new Customs(
        pick(Locale.ROOT, Locale.forLanguageTag("sr-Latn-RS-u-nu-arab"), new Locale("en_US")),
        Currency.getInstance(pick("EUR", "JPY")),
        pick(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE));
  }

  private long number() {
    return pick(random.nextLong() >> random.nextInt(64), 0L, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private int integer() {
    return pick((int) number(), random.nextInt(), Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  private double real() {
    return pick(random.nextGaussian(), -0.0, Double.NaN, Double.NEGATIVE_INFINITY);
  }

  /** ASCII, Latin-1, or any chars at all, unpaired surrogates among them. */
  private String string() {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(pick(3, 100)), 0, pick(0x80, 0x100, 0x10000))
        .forEach(c -> text.append((char) c));
    return text.toString();
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private LocalDate date() {
    return pick(LocalDate.ofEpochDay(random.nextInt()), LocalDate.MIN, LocalDate.MAX);
  }

  private LocalTime time() {
    return LocalTime.ofNanoOfDay(random.nextLong(Duration.ofDays(1).toNanos()));
  }

  private ZoneOffset offset() {
    return ZoneOffset.ofTotalSeconds(random.nextInt(-64_800, 64_801));
  }

  private ZoneId zone() {
    return ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
  }

  private Suit suit() {
    return pick(Suit.values());
  }

  private <T> List<T> list(Supplier<T> element) {
    return Stream.generate(element).limit(random.nextInt(5)).toList();
  }

  private <K, V, M extends Map<K, V>> M fill(M map, Supplier<K> keys, Supplier<V> values) {
    list(keys).forEach(key -> map.put(key, values.get()));
    return map;
  }

  private <T> T orNull(T value) {
    return random.nextInt(5) == 0 ? null : value;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
