package dev.safeexec.internal.run.settings;

import dev.safeexec.internal.os.OsString;
import org.jspecify.annotations.Nullable;

/** A change to the environment. A null value removes the variable. */
public record Variable(String name, @Nullable OsString value) {}
