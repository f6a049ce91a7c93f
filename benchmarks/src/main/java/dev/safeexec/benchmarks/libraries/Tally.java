package dev.safeexec.benchmarks.libraries;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/** Receives a job's output and counts it, so that no library is timed on work that it skipped. */
public class Tally extends OutputStream {
  private final Path file;
  private long count;
  private String lastLine = "";

  /** Takes the file that the job may write to. */
  public Tally(Path file) {
    this.file = file;
  }

  /** Returns the file that the job may write to. */
  public Path file() {
    return file;
  }

  /** Returns the bytes received, or for lines their characters and one more each. */
  public long count() {
    return count;
  }

  /** Returns the last line; keeping it forces each library to really make its strings. */
  public String lastLine() {
    return lastLine;
  }

  /** Receives a line. */
  public void line(String line) {
    lastLine = line;
    count += line.length() + 1;
  }

  @Override
  public void write(int b) {
    count++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    count += length;
  }

  void drain(InputStream in, int bufferSize) throws IOException {
    var buffer = new byte[bufferSize];
    for (int n; (n = in.read(buffer)) >= 0; ) {
      write(buffer, 0, n);
    }
  }
}
