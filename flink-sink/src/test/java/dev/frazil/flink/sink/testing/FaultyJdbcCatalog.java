package dev.frazil.flink.sink.testing;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Iceberg's JDBC catalog, with a test's hand on the next commit to a table. */
public final class FaultyJdbcCatalog extends JdbcCatalog {
  /** Stands in for one commit. */
  interface Fault {
    void commit(TableOperations operations, TableMetadata base, TableMetadata updated);
  }

  private static final Map<String, Fault> NEXT_BY_TABLE_UUID = new ConcurrentHashMap<>();

  static void onNextCommit(String tableUuid, Fault fault) {
    NEXT_BY_TABLE_UUID.put(tableUuid, fault);
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier identifier) {
    TableOperations real = super.newTableOps(identifier);
    return (TableOperations)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {TableOperations.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("commit") && arguments[0] instanceof TableMetadata base) {
                Fault fault = NEXT_BY_TABLE_UUID.remove(base.uuid());
                if (fault != null) {
                  try {
                    fault.commit(real, base, (TableMetadata) arguments[1]);
                  } catch (CommitFailedException lostARace) {
                    NEXT_BY_TABLE_UUID.put(base.uuid(), fault);
                    throw lostARace;
                  }
                  return null;
                }
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
