/**
 * The documented contract, in tests that run wherever a JDK does. They use no Unix tool and no
 * {@code /proc}: the child is {@code Actor}, and a {@code Scene} follows it through files. A test
 * that cannot hold on a system or an engine is skipped with the reason.
 *
 * <p>{@code .ci/lib/contract-kit} packs them as plain jars. On a slow machine, raise {@code
 * -Dsafeexec.contract.patience} from its 60 seconds, and exclude the tag {@code many-jvms}.
 */
package dev.safeexec.contract;
