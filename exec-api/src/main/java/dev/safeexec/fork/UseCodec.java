package dev.safeexec.fork;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Plugs {@link Codec}s into messages.
 *
 * <p>On the class that a fork, pool or cluster runs, each codec serves its type anywhere in that
 * class's messages, ahead of the built-in encoding. On a message type, the codec for that type
 * serves it wherever it appears.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface UseCodec {
  /** The codecs. Each needs a constructor without arguments. */
  Class<? extends Codec<?>>[] value();
}
