package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.TableLoader;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.ProcedureNotExistException;
import org.apache.flink.table.procedures.Procedure;

/** A catalog's procedures. Every database has them all, and {@code sys} need not exist. */
public final class Procedures {
  private static final Map<String, Function<Call, Procedure>> BY_NAME =
      Map.ofEntries(
          Map.entry("create_branch", RefProcedures.CreateBranch::new),
          Map.entry("create_tag", RefProcedures.CreateTag::new),
          Map.entry("drop_branch", RefProcedures.DropBranch::new),
          Map.entry("drop_tag", RefProcedures.DropTag::new),
          Map.entry("expire_snapshots", ExpireSnapshotsProcedure::new),
          Map.entry("fast_forward", RefProcedures.FastForward::new),
          Map.entry("register_table", RegisterTableProcedure::new),
          Map.entry("remove_orphan_files", RemoveOrphanFilesProcedure::new),
          Map.entry("rewrite_data_files", RewriteDataFilesProcedure::new),
          Map.entry("rewrite_manifests", RewriteManifestsProcedure::new),
          Map.entry("rollback_to_snapshot", RollbackProcedures.ToSnapshot::new),
          Map.entry("rollback_to_timestamp", RollbackProcedures.ToTimestamp::new));

  private Procedures() {}

  public static List<String> names() {
    return BY_NAME.keySet().stream().sorted().toList();
  }

  public static Procedure get(
      String catalog, ObjectPath path, Function<ObjectPath, TableLoader> loaders)
      throws ProcedureNotExistException {
    Function<Call, Procedure> procedure =
        BY_NAME.get(path.getObjectName().toLowerCase(Locale.ROOT));
    if (procedure == null) {
      throw new ProcedureNotExistException(catalog, path);
    }
    return procedure.apply(new Call(catalog, path, loaders));
  }
}
