package dev.frazil.engine.internal;

import dev.frazil.engine.Engine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;

/** The engines that a reader or writer may use: the named one, or all in order of priority. */
public final class EngineChoice<E extends Engine> {
  public static final String AUTO = "auto";

  private final List<E> candidates;

  private EngineChoice(List<E> candidates) {
    this.candidates = candidates;
  }

  /** Finds the engines of a kind, and refuses a name that none of them has. */
  public static <E extends Engine> EngineChoice<E> of(Class<E> kind, String name) {
    List<E> known = discover(kind);
    String wanted = name.strip().toLowerCase(Locale.ROOT);
    List<E> candidates =
        known.stream()
            .filter(engine -> wanted.equals(AUTO) || wanted.equals(engine.name()))
            .toList();
    if (candidates.isEmpty()) {
      throw new IllegalArgumentException(
          "No %s is named '%s'. Use '%s' or one of %s"
              .formatted(
                  kind.getSimpleName(), name, AUTO, known.stream().map(Engine::name).toList()));
    }
    return new EngineChoice<>(candidates);
  }

  private static <E extends Engine> List<E> discover(Class<E> kind) {
    Map<String, E> byName = new LinkedHashMap<>();
    // An engine may sit in a job's jar while Frazil sits in Flink's lib, or the other way round.
    for (ServiceLoader<E> loader :
        List.of(ServiceLoader.load(kind, kind.getClassLoader()), contextLoader(kind))) {
      loader.forEach(engine -> byName.putIfAbsent(engine.name(), engine));
    }
    return byName.values().stream()
        .sorted(Comparator.<E>comparingInt(Engine::priority).reversed().thenComparing(Engine::name))
        .toList();
  }

  private static <E> ServiceLoader<E> contextLoader(Class<E> kind) {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    boolean seesThisCopy;
    try {
      seesThisCopy = Class.forName(kind.getName(), false, context) == kind;
    } catch (ClassNotFoundException e) {
      seesThisCopy = false;
    }
    return ServiceLoader.load(kind, seesThisCopy ? context : kind.getClassLoader());
  }

  /**
   * Returns the first engine that does not decline, or fails with the reason of each.
   *
   * @param action what is to be done, such as "read s3://bucket/a.orc"
   */
  public E first(Function<E, Optional<String>> declineReason, String action) {
    List<String> reasons = new ArrayList<>();
    for (E engine : candidates) {
      Optional<String> reason = declineReason.apply(engine);
      if (reason.isEmpty()) {
        return engine;
      }
      reasons.add("engine '%s' declines: %s".formatted(engine.name(), reason.get()));
    }
    throw new UnsupportedOperationException(
        "Cannot %s: %s".formatted(action, String.join("; ", reasons)));
  }
}
