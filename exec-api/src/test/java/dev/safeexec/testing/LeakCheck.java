package dev.safeexec.testing;

import java.util.Arrays;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The extension behind {@link LeakChecked}. */
final class LeakCheck
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        AfterAllCallback,
        ParameterResolver {

  @Override
  public void beforeAll(ExtensionContext context) {
    store(context).put(Resources.class, Resources.now());
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (Arrays.stream(context.getRequiredTestClass().getDeclaredMethods())
        .noneMatch(method -> method.isAnnotationPresent(Waits.class))) {
      store(context).put(Resources.class, Resources.now());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    var sleepers = store(context).remove(Sleepers.class, Sleepers.class);
    var before = store(context).remove(Resources.class, Resources.class);
    try {
      if (sleepers != null && context.getExecutionException().isEmpty()) {
        sleepers.awaitGone();
      }
    } finally {
      if (sleepers != null) {
        sleepers.kill();
      }
      if (before != null) {
        before.awaitRestored();
      }
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    var before = store(context).remove(Resources.class, Resources.class);
    before.awaitRestored();
    before.awaitThreadsGone();
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Sleepers.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    var sleepers = new Sleepers();
    store(context).put(Sleepers.class, sleepers);
    return sleepers;
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(Namespace.create(LeakCheck.class, context.getUniqueId()));
  }
}
