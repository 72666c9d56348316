package dev.frazil.io.internal.storage;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;

/** Finds optional and user-named classes, in the job's class loader first. */
public final class Classes {
  private Classes() {}

  /** Returns nothing if the class is absent; a LinkageError means that one it needs is. */
  public static Optional<Class<?>> find(String name) {
    return find(name, Thread.currentThread().getContextClassLoader())
        .or(() -> find(name, Classes.class.getClassLoader()));
  }

  static Optional<Class<?>> find(String name, ClassLoader loader) {
    try {
      return Optional.of(Class.forName(name, false, loader));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  public static <T> T instantiate(Class<? extends T> type) {
    try {
      Constructor<? extends T> constructor = type.getDeclaredConstructor();
      constructor.trySetAccessible();
      return constructor.newInstance();
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IllegalArgumentException(
          "Cannot create %s: %s".formatted(type.getName(), e.getCause()), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "Cannot create %s: it needs a public constructor without arguments."
              .formatted(type.getName()),
          e);
    }
  }

  /** Returns what to tell a user whose class path lacks a class that {@code name} needs. */
  public static String remedy(String name, Throwable linkageError) {
    String missing = String.valueOf(linkageError.getMessage()).replace('/', '.');
    if (missing.contains("hadoop.hive") || missing.contains("thrift")) {
      return "Add the Hive metastore client (hive-exec and libfb303) to Flink's lib folder.";
    }
    return missing.contains("org.apache.hadoop") ? Hadoop.REMEDY : remedy(name);
  }

  /** Returns what to tell a user whose class path lacks this class. */
  public static String remedy(String name) {
    for (String cloud : new String[] {"aws", "gcp", "azure"}) {
      if (name.startsWith("org.apache.iceberg." + cloud + ".")) {
        return "Add iceberg-%s-bundle to Flink's lib folder; outside Flink, add iceberg-%s too."
            .formatted(cloud, cloud);
      }
    }
    return "Check the name, and add its jar and those it needs to Flink's lib folder.";
  }
}
