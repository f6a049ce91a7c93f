package dev.safeexec.testing;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Opens a {@link FakePrograms} for each test of JUnit 5 or later, and closes it afterwards. A test,
 * and its {@code BeforeEach} and {@code AfterEach} methods, take it as a parameter.
 */
@SuppressWarnings("exports") // JUnit is optional, and only those who have it use this class.
public final class FakeProgramsExtension
    implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  /** For JUnit, through {@code ExtendWith}. */
  public FakeProgramsExtension() {}

  @Override
  public void beforeEach(ExtensionContext context) {
    store(context).put(FakePrograms.class, FakePrograms.open());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    FakePrograms programs = store(context).remove(FakePrograms.class, FakePrograms.class);
    if (programs != null) {
      programs.close();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == FakePrograms.class;
  }

  @Override
  public FakePrograms resolveParameter(ParameterContext parameter, ExtensionContext context) {
    FakePrograms programs = store(context).get(FakePrograms.class, FakePrograms.class);
    if (programs == null) {
      throw new ParameterResolutionException(
          "Each test has its own FakePrograms. Take it as a parameter of the test or of a"
              + " @BeforeEach method, not of a constructor or a @BeforeAll method.");
    }
    return programs;
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(FakeProgramsExtension.class));
  }
}
