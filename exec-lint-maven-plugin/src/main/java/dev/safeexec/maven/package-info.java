/**
 * Maven goals that run the checks on a project whose build knows nothing of them.
 *
 * <p>Maven first builds the project up to {@code test-compile}, which generates its sources and
 * resolves its class paths. Each {@code SourceSet} is then compiled again with Error Prone, in
 * reactor order and into a directory of its own. That happens in one {@code CompilerProcess},
 * because Error Prone needs JVM options that Maven was not started with. The checks write one SARIF
 * file, from which the {@code Summary} is made.
 */
@NullMarked
package dev.safeexec.maven;

import org.jspecify.annotations.NullMarked;
