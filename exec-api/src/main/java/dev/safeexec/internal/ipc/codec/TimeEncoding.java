package dev.safeexec.internal.ipc.codec;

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
import org.jspecify.annotations.Nullable;

/** The values of {@code java.time}. */
final class TimeEncoding extends Encoding {
  private final Class<?> type;
  private final String name;

  private TimeEncoding(Class<?> type) {
    this.type = type;
    this.name = type.getSimpleName();
  }

  static @Nullable Encoding of(Class<?> type) {
    return switch (type.getName()) {
      case "java.time.Instant",
          "java.time.Duration",
          "java.time.Period",
          "java.time.LocalDate",
          "java.time.LocalTime",
          "java.time.LocalDateTime",
          "java.time.OffsetTime",
          "java.time.OffsetDateTime",
          "java.time.ZonedDateTime",
          "java.time.ZoneId",
          "java.time.ZoneOffset",
          "java.time.Year",
          "java.time.YearMonth",
          "java.time.MonthDay" ->
          new TimeEncoding(type);
      default -> null;
    };
  }

  @Override
  void write(Object value, Encoder out) {
    writeAny(type.cast(value), out);
  }

  @SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaDurationGetSecondsGetNano"})
  private static void writeAny(Object value, Encoder out) {
    if (value instanceof Instant instant) {
      writeNumbers(out, instant.getEpochSecond(), instant.getNano());
    } else if (value instanceof Duration duration) {
      writeNumbers(out, duration.getSeconds(), duration.getNano());
    } else if (value instanceof Period period) {
      writeNumbers(out, period.getYears(), period.getMonths(), period.getDays());
    } else if (value instanceof LocalDate date) {
      out.writeSigned(date.toEpochDay());
    } else if (value instanceof LocalTime time) {
      out.writeSigned(time.toNanoOfDay());
    } else if (value instanceof LocalDateTime local) {
      writeNumbers(out, local.toLocalDate().toEpochDay(), local.toLocalTime().toNanoOfDay());
    } else if (value instanceof OffsetTime time) {
      writeNumbers(out, time.toLocalTime().toNanoOfDay(), time.getOffset().getTotalSeconds());
    } else if (value instanceof OffsetDateTime moment) {
      writeAny(moment.toLocalDateTime(), out);
      out.writeSigned(moment.getOffset().getTotalSeconds());
    } else if (value instanceof ZonedDateTime moment) {
      writeAny(moment.toOffsetDateTime(), out);
      writeAny(moment.getZone(), out);
    } else if (value instanceof ZoneId zone) {
      out.writeString(zone.getId());
    } else if (value instanceof Year year) {
      out.writeSigned(year.getValue());
    } else if (value instanceof YearMonth month) {
      writeNumbers(out, month.getYear(), month.getMonthValue());
    } else {
      MonthDay day = (MonthDay) value;
      writeNumbers(out, day.getMonthValue(), day.getDayOfMonth());
    }
  }

  private static void writeNumbers(Encoder out, long... numbers) {
    for (long number : numbers) {
      out.writeSigned(number);
    }
  }

  @Override
  Object read(Decoder in) {
    return switch (name) {
      case "Instant" -> Instant.ofEpochSecond(in.readSigned(), in.readSignedInt());
      case "Duration" -> Duration.ofSeconds(in.readSigned(), in.readSignedInt());
      case "Period" -> Period.of(in.readSignedInt(), in.readSignedInt(), in.readSignedInt());
      case "LocalDate" -> LocalDate.ofEpochDay(in.readSigned());
      case "LocalTime" -> readTime(in);
      case "LocalDateTime" -> readDateTime(in);
      case "OffsetTime" -> readTime(in).atOffset(readOffset(in));
      case "OffsetDateTime" -> readDateTime(in).atOffset(readOffset(in));
      // By the instant, which stays right if the two JVMs have different zone rules.
      case "ZonedDateTime" ->
          ZonedDateTime.ofInstant(readDateTime(in), readOffset(in), ZoneId.of(in.readString()));
      case "ZoneId" -> ZoneId.of(in.readString());
      case "ZoneOffset" -> ZoneOffset.of(in.readString());
      case "Year" -> Year.of(in.readSignedInt());
      case "YearMonth" -> YearMonth.of(in.readSignedInt(), in.readSignedInt());
      default -> MonthDay.of(in.readSignedInt(), in.readSignedInt());
    };
  }

  private static LocalTime readTime(Decoder in) {
    return LocalTime.ofNanoOfDay(in.readSigned());
  }

  private static LocalDateTime readDateTime(Decoder in) {
    return LocalDate.ofEpochDay(in.readSigned()).atTime(readTime(in));
  }

  private static ZoneOffset readOffset(Decoder in) {
    return ZoneOffset.ofTotalSeconds(in.readSignedInt());
  }
}
