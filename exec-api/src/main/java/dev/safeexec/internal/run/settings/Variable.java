package dev.safeexec.internal.run.settings;

import org.jspecify.annotations.Nullable;
import dev.safeexec.internal.os.OsString;

/** A change to the environment. A null value removes the variable. */
public record Variable(String name, @Nullable OsString value) {}
