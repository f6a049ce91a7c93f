package dev.safeexec.internal.run.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/** Turns UTF-16 and its like into UTF-8, in which a line's end can be found byte by byte. */
final class Transcoder {
  private final CharsetDecoder decoder;
  private ByteBuffer undecoded = ByteBuffer.allocate(0);

  Transcoder(Charset charset) {
    decoder =
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE);
  }

  /** The ISO-2022 family has them too, but its state can carry over from one line to the next. */
  static boolean hasAsciiLineEnds(Charset charset) {
    return charset.equals(UTF_8)
        || (new String(new byte[] {'\r', '\n'}, charset).equals("\r\n")
            && !charset.name().contains("2022"));
  }

  byte[] toUtf8(byte[] bytes, int offset, int length, boolean last) {
    ByteBuffer in = ByteBuffer.allocate(undecoded.remaining() + length);
    in.put(undecoded).put(bytes, offset, length).flip();
    CharBuffer out = CharBuffer.allocate((int) (in.remaining() * decoder.maxCharsPerByte()) + 2);
    decoder.decode(in, out, last);
    if (last) {
      decoder.reset();
    }
    undecoded = in;
    return out.flip().toString().getBytes(UTF_8);
  }
}
