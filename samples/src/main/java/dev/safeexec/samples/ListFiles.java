package dev.safeexec.samples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.safeexec.command.Command;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Streams {@code git ls-files -z}, in constant memory however large the repository is. */
@CommandLine.Command(name = "files", description = "Lists the files that a git repository tracks.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ListFiles implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "REPO", description = "A directory in a git work tree.")
  private Path repository;

  @CommandLine.Option(names = "-z", description = "End each name with NUL, not with a newline.")
  private boolean nul;

  @Override
  public Integer call() throws IOException {
    // A name need not be UTF-8. Latin-1 on both sides passes every byte through unchanged.
    Command git = Command.of("git", "ls-files", "-z").directory(repository).charset(ISO_8859_1);
    try (Stream<String> names = git.spawn().stdout().records((byte) 0);
        Writer out =
            new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), ISO_8859_1))) {
      // Unlike System.out, this writer throws once its reader has gone, and that stops git.
      for (Iterator<String> each = names.iterator(); each.hasNext(); ) {
        out.append(each.next()).append(nul ? '\0' : '\n');
      }
    }
    return 0;
  }
}
