package dev.safeexec.internal.ipc.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One JVM's part in class-data sharing, which lets the next JVM map its classes instead of loading
 * them. It starts from a finished archive, or keeps an {@link ArchiveBuild} going while it lives.
 * Thread-safe.
 */
final class ArchiveUse {
  private final List<String> options;
  private final @Nullable Path archive;
  private final @Nullable ArchiveBuild build;
  private final AtomicBoolean ended = new AtomicBoolean();

  private ArchiveUse(List<String> options, @Nullable Path archive, @Nullable ArchiveBuild build) {
    this.options = options;
    this.archive = archive;
    this.build = build;
  }

  static ArchiveUse none() {
    return new ArchiveUse(List.of(), null, null);
  }

  /** Uses the recipe's archive if there is one, and otherwise has it built, if {@code mayBuild}. */
  static ArchiveUse of(@Nullable ArchiveRecipe recipe, boolean mayBuild) {
    Path cache = recipe == null ? null : PrivateCache.directory();
    if (recipe == null || cache == null) {
      return none();
    }
    try {
      Path archive = cache.resolve(recipe.fileName());
      if (Files.exists(archive)) {
        return new ArchiveUse(ArchiveBuild.optionsToUse(archive), archive, null);
      }
      List<String> options = new ArrayList<>();
      return mayBuild
          ? new ArchiveUse(options, null, ArchiveBuild.join(recipe, archive, options))
          : none();
    } catch (IOException unusable) {
      return none();
    }
  }

  List<String> options() {
    return options;
  }

  /** Says that the JVM's start-up is over. */
  void ready() {
    if (build != null) {
      build.jvmReady();
    }
  }

  /** Says that the JVM died before it connected, for which a damaged archive may be to blame. */
  void failedToStart() {
    if (archive != null) {
      archive.toFile().delete();
    }
  }

  /** Says that the JVM has ended. Calling it again does nothing. */
  void jvmEnded() {
    if (build != null && !ended.getAndSet(true)) {
      build.leave();
    }
  }

  /**
   * Says that the JVM was ended and no replacement is expected. The last such call stops a build.
   */
  void jvmDismissed() {
    jvmEnded();
    if (build != null) {
      build.cancelIfUnused();
    }
  }
}
