package dev.safeexec.acceptance;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists what other code can use of a module, a member to a line, the same on every JDK. */
final class PublicApi {
  private static final int SHOWN =
      Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

  private PublicApi() {}

  /** Lists the exported packages of the module that a class comes from. */
  static String ofModuleWith(Class<?> member) throws IOException, URISyntaxException {
    Path location = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    ModuleReference module = ModuleFinder.of(location).findAll().iterator().next();
    Set<String> exported =
        module.descriptor().exports().stream()
            .filter(exports -> !exports.isQualified())
            .map(ModuleDescriptor.Exports::source)
            .collect(toSet());
    try (ModuleReader reader = module.open()) {
      return reader
          .list()
          .filter(file -> file.endsWith(".class") && file.contains("/") && !file.contains("-"))
          .map(file -> file.replace(".class", "").replace('/', '.'))
          .filter(name -> exported.contains(name.substring(0, name.lastIndexOf('.'))))
          .distinct()
          .sorted()
          .map(PublicApi::load)
          .filter(PublicApi::isVisible)
          .map(PublicApi::of)
          .collect(joining("\n"));
    }
  }

  static String of(Class<?> type) {
    Stream<String> fields = visible(type.getDeclaredFields()).map(PublicApi::field);
    Stream<String> code =
        Stream.<Executable>concat(
                visible(type.getDeclaredConstructors()), visible(type.getDeclaredMethods()))
            .map(PublicApi::executable);
    return heading(type)
        + "\n"
        + Stream.concat(fields, code).sorted().map(line -> "  " + line + "\n").collect(joining());
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name, false, PublicApi.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  private static boolean isVisible(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static <M extends Member> Stream<M> visible(M[] members) {
    return Arrays.stream(members).filter(m -> isVisible(m.getModifiers()) && !m.isSynthetic());
  }

  private static String heading(Class<?> type) {
    String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
    Stream<Type> supertypes =
        Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()).filter(parent -> parent != Object.class),
            Arrays.stream(type.getGenericInterfaces()));
    return type.getName()
        + variables(type.getTypeParameters())
        + ": "
        + (type.isSealed() ? "sealed " : "")
        + modifiers(type.isInterface() || type.isEnum() ? 0 : type.getModifiers())
        + (type.isAnnotation() ? "annotation" : kind)
        + list(supertypes.toArray(Type[]::new), Type::getTypeName, " extends ", "");
  }

  private static String field(Field field) {
    return field.getName()
        + ": "
        + modifiers(field.getModifiers())
        + shorten(field.getGenericType().getTypeName());
  }

  private static String executable(Executable code) {
    String parameters = list(code.getGenericParameterTypes(), Type::getTypeName, "", "");
    return ((code instanceof Method ? code.getName() : "new")
        + variables(code.getTypeParameters())
        + "("
        + (code.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters)
        + "): "
        + modifiers(code.getModifiers())
        + (code instanceof Method method
            ? shorten(method.getGenericReturnType().getTypeName())
            : "constructor")
        + list(code.getGenericExceptionTypes(), Type::getTypeName, " throws ", ""));
  }

  private static String variables(TypeVariable<?>[] variables) {
    return list(
        variables,
        v ->
            v.getName()
                + list(v.getBounds(), Type::getTypeName, " extends ", "")
                    .replace(" extends Object", ""),
        "<",
        ">");
  }

  private static String modifiers(int all) {
    return (all & SHOWN) == 0 ? "" : Modifier.toString(all & SHOWN) + " ";
  }

  private static <T> String list(T[] items, Function<T, String> name, String before, String after) {
    return items.length == 0
        ? ""
        : shorten(Arrays.stream(items).map(name).collect(joining(", ", before, after)));
  }

  private static String shorten(String types) {
    return types.replaceAll("\\bjava\\.(lang|util)\\.(?=[A-Z])|\\bdev\\.safeexec\\.", "");
  }
}
