package dev.safeexec.internal.os.portable;

import java.io.InputStream;

/** Where a child's stdout or stderr goes. */
interface OutputReader {
  /** Blocks until the stream has ended or is no longer wanted. The caller then closes it. */
  void readAll(InputStream in);
}
