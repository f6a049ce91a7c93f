package dev.safeexec.lint;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a parameter that a shell or interpreter runs as a script.
 *
 * <p>The Error Prone plugin requires every caller to pass constant text, and trusts the parameter
 * inside the method. It matches by simple name, so a project may declare its own copy.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface ShellScript {}
