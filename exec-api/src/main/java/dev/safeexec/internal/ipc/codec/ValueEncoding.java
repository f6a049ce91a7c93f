package dev.safeexec.internal.ipc.codec;

import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.Currency;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The JDK's common values, other than times and paths. */
final class ValueEncoding extends Encoding {
  private final String name;

  private ValueEncoding(String name) {
    this.name = name;
  }

  static @Nullable Encoding of(Class<?> type) {
    return switch (type.getName()) {
      case "java.math.BigInteger",
          "java.math.BigDecimal",
          "java.util.UUID",
          "java.util.BitSet",
          "java.util.Currency",
          "java.util.Locale",
          "java.util.OptionalInt",
          "java.util.OptionalLong",
          "java.util.OptionalDouble",
          "java.io.File",
          "java.net.URI",
          "java.net.InetAddress",
          "java.net.InetSocketAddress",
          "java.nio.ByteBuffer",
          "java.nio.charset.Charset" ->
          new ValueEncoding(type.getSimpleName());
      default -> null;
    };
  }

  @Override
  void write(Object value, Encoder out) {
    switch (name) {
      case "BigInteger" -> out.writeBlob(((BigInteger) value).toByteArray());
      case "BigDecimal" -> {
        out.writeBlob(((BigDecimal) value).unscaledValue().toByteArray());
        out.writeSigned(((BigDecimal) value).scale());
      }
      case "UUID" -> {
        out.writeLong(((UUID) value).getMostSignificantBits());
        out.writeLong(((UUID) value).getLeastSignificantBits());
      }
      case "BitSet" -> out.writeBlob(((BitSet) value).toByteArray());
      case "Currency" -> out.writeString(((Currency) value).getCurrencyCode());
      case "Locale" -> writeLocale((Locale) value, out);
      case "OptionalInt" ->
          writeOptional(((OptionalInt) value).isPresent(), ((OptionalInt) value).orElse(0), out);
      case "OptionalLong" ->
          writeOptional(((OptionalLong) value).isPresent(), ((OptionalLong) value).orElse(0), out);
      case "OptionalDouble" -> {
        OptionalDouble optional = (OptionalDouble) value;
        writeOptional(optional.isPresent(), Double.doubleToRawLongBits(optional.orElse(0)), out);
      }
      case "File" -> out.writeString(((File) value).getPath());
      case "URI" -> out.writeString(((URI) value).toString());
      case "InetAddress" -> writeAddress((InetAddress) value, out);
      case "InetSocketAddress" -> writeSocketAddress((InetSocketAddress) value, out);
      case "ByteBuffer" -> {
        ByteBuffer buffer = ((ByteBuffer) value).duplicate();
        out.writeByte(((ByteBuffer) value).order().equals(ByteOrder.BIG_ENDIAN) ? 1 : 0);
        out.writeUnsigned(buffer.remaining());
        out.block(buffer.remaining()).put(buffer);
      }
      default -> out.writeString(((Charset) value).name());
    }
  }

  @Override
  Object read(Decoder in) {
    return switch (name) {
      case "BigInteger" -> new BigInteger(in.readBlob());
      case "BigDecimal" -> new BigDecimal(new BigInteger(in.readBlob()), in.readSignedInt());
      case "UUID" -> new UUID(in.readLong(), in.readLong());
      case "BitSet" -> BitSet.valueOf(in.readBlob());
      case "Currency" -> Currency.getInstance(in.readString());
      case "Locale" -> readLocale(in);
      case "OptionalInt" ->
          in.readBoolean() ? OptionalInt.of(in.readSignedInt()) : OptionalInt.empty();
      case "OptionalLong" ->
          in.readBoolean() ? OptionalLong.of(in.readSigned()) : OptionalLong.empty();
      case "OptionalDouble" ->
          in.readBoolean()
              ? OptionalDouble.of(Double.longBitsToDouble(in.readSigned()))
              : OptionalDouble.empty();
      case "File" -> new File(in.readString());
      case "URI" -> URI.create(in.readString());
      case "InetAddress" -> readAddress(in);
      case "InetSocketAddress" ->
          in.readBoolean()
              ? new InetSocketAddress(readAddress(in), in.readSignedInt())
              : InetSocketAddress.createUnresolved(in.readString(), in.readSignedInt());
      case "ByteBuffer" -> {
        ByteOrder order = in.readBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        yield ByteBuffer.wrap(in.readBlob()).order(order);
      }
      default -> Charset.forName(in.readString());
    };
  }

  private static void writeOptional(boolean present, long bits, Encoder out) {
    out.writeByte(present ? 1 : 0);
    if (present) {
      out.writeSigned(bits);
    }
  }

  /** A language tag drops the ill-formed parts that the constructors allow, such as "en_US". */
  private static void writeLocale(Locale locale, Encoder out) {
    boolean tagged = Locale.forLanguageTag(locale.toLanguageTag()).equals(locale);
    out.writeByte(tagged ? 1 : 0);
    if (tagged) {
      out.writeString(locale.toLanguageTag());
    } else {
      out.writeString(locale.getLanguage());
      out.writeString(locale.getCountry());
      out.writeString(locale.getVariant());
    }
  }

  private static Locale readLocale(Decoder in) {
    return in.readBoolean()
        ? Locale.forLanguageTag(in.readString())
        : new Locale(in.readString(), in.readString(), in.readString());
  }

  private static void writeSocketAddress(InetSocketAddress address, Encoder out) {
    out.writeByte(address.isUnresolved() ? 0 : 1);
    if (address.isUnresolved()) {
      out.writeString(address.getHostString());
    } else {
      writeAddress(address.getAddress(), out);
    }
    out.writeSigned(address.getPort());
  }

  /** Neither side asks a name server: only {@code toString} tells the name without a lookup. */
  private static void writeAddress(InetAddress address, Encoder out) {
    String text = address.toString();
    out.writeString(text.substring(0, text.lastIndexOf('/')));
    out.writeBlob(address.getAddress());
    out.writeSigned(address instanceof Inet6Address v6 ? v6.getScopeId() : -1);
  }

  private static InetAddress readAddress(Decoder in) {
    String text = in.readString();
    String host = text.isEmpty() ? null : text;
    byte[] bytes = in.readBlob();
    int scope = in.readSignedInt();
    try {
      return scope < 0
          ? InetAddress.getByAddress(host, bytes)
          : Inet6Address.getByAddress(host, bytes, scope == 0 ? -1 : scope);
    } catch (UnknownHostException e) {
      throw Decoder.corrupt("an IP address has " + bytes.length + " bytes");
    }
  }
}
