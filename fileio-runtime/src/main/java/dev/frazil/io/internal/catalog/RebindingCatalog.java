package dev.frazil.io.internal.catalog;

import dev.frazil.io.internal.routing.RoutedFileIO;
import dev.frazil.io.internal.runtime.Router;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of a custom catalog that ignores {@code io-impl}, and binds the tables and
 * transactions that it returns. The catalog's own reads and writes of table metadata stay its own.
 */
final class RebindingCatalog implements InvocationHandler {
  private final Object target;
  private final Router router;

  private RebindingCatalog(Object target, Router router) {
    this.target = target;
    this.router = router;
  }

  static Catalog wrap(Catalog catalog, Router router) {
    return (Catalog) proxy(catalog, router);
  }

  private static Object proxy(Object target, Router router) {
    Set<Class<?>> interfaces = new LinkedHashSet<>();
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      addPublicInterfaces(type, interfaces);
    }
    return Proxy.newProxyInstance(
        target.getClass().getClassLoader(),
        interfaces.toArray(Class<?>[]::new),
        new RebindingCatalog(target, router));
  }

  private static void addPublicInterfaces(Class<?> type, Set<Class<?>> interfaces) {
    for (Class<?> implemented : type.getInterfaces()) {
      if (Modifier.isPublic(implemented.getModifiers())) {
        interfaces.add(implemented);
      }
      addPublicInterfaces(implemented, interfaces);
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("equals") && method.getParameterCount() == 1) {
      return proxy == arguments[0];
    }
    Object result;
    try {
      result = method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() != null ? e.getCause() : e;
    }
    if (result instanceof Catalog.TableBuilder && method.getReturnType().isInterface()) {
      return proxy(result, router);
    } else if (result instanceof BaseTable table) {
      return bound(table);
    } else if (result instanceof BaseMetadataTable table) {
      return bound(table);
    } else if (result instanceof BaseTransaction transaction) {
      return bound(transaction, kindOf(method, arguments));
    }
    return result;
  }

  private BaseTable bound(BaseTable table) {
    if (RoutedFileIO.isBound(table.io())) {
      return table;
    }
    TableOperations operations = new BoundOperations(table.operations(), router);
    return new BaseTable(operations, table.name(), table.reporter(), table.labels());
  }

  private Object bound(BaseMetadataTable table) {
    String name = table.name();
    MetadataTableType type = MetadataTableType.from(name.substring(name.lastIndexOf('.') + 1));
    if (type == null || RoutedFileIO.isBound(table.io())) {
      return table;
    }
    return MetadataTableUtils.createMetadataTableInstance(bound(table.table()), type);
  }

  /** A transaction doesn't tell its kind, but the call that made it does. */
  private static String kindOf(Method method, Object[] arguments) {
    if (!method.getName().equals("newReplaceTableTransaction")) {
      return method.getName();
    }
    boolean orCreate = Boolean.TRUE.equals(arguments[arguments.length - 1]);
    return orCreate ? "createOrReplaceTransaction" : "replaceTransaction";
  }

  private Transaction bound(BaseTransaction transaction, String kind) {
    if (RoutedFileIO.isBound(transaction.table().io())) {
      return transaction;
    }
    String name = transaction.tableName();
    TableOperations operations = new BoundOperations(transaction.underlyingOps(), router);
    return switch (kind) {
      case "createTransaction", "newCreateTableTransaction" ->
          Transactions.createTableTransaction(name, operations, transaction.currentMetadata());
      case "replaceTransaction" ->
          Transactions.replaceTableTransaction(name, operations, transaction.currentMetadata());
      case "createOrReplaceTransaction" ->
          Transactions.createOrReplaceTableTransaction(
              name, operations, transaction.currentMetadata());
      default -> transaction;
    };
  }
}
