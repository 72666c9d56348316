package dev.frazil.flink.sql.internal.catalog;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.TableChange;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Types;

/** The changes of {@code ALTER TABLE} to physical columns and to the primary key. */
final class SchemaAlteration {
  private final Table table;
  private final UpdateSchema update;
  private final FieldAlteration fields;
  private final Set<String> moved = new HashSet<>();

  private SchemaAlteration(Table table, UpdateSchema update) {
    this.table = table;
    this.update = update;
    this.fields = new FieldAlteration(table, update);
  }

  static void apply(Transaction transaction, ResolvedSchema altered, List<TableChange> changes) {
    SchemaAlteration alteration =
        new SchemaAlteration(transaction.table(), transaction.updateSchema());
    changes.forEach(alteration::add);
    alteration.move(altered);
    alteration.update.commit();
  }

  private void add(TableChange change) {
    if (change instanceof TableChange.AddColumn add) {
      addColumn(add);
    } else if (change instanceof TableChange.DropColumn drop) {
      Types.NestedField column = table.schema().asStruct().field(drop.getColumnName());
      if (column != null) {
        fields.drop(column);
      }
    } else if (change instanceof TableChange.ModifyColumn modify) {
      modifyColumn(modify);
    } else if (change instanceof TableChange.AddUniqueConstraint add) {
      update.setIdentifierFields(add.getConstraint().getColumns());
    } else if (change instanceof TableChange.ModifyUniqueConstraint modify) {
      update.setIdentifierFields(modify.getNewConstraint().getColumns());
    } else if (change instanceof TableChange.DropConstraint) {
      update.setIdentifierFields(List.of());
    } else if (!isOfWatermark(change)) {
      throw new UnsupportedOperationException("This change is not supported: " + change);
    }
  }

  private static boolean isOfWatermark(TableChange change) {
    return change instanceof TableChange.AddWatermark
        || change instanceof TableChange.ModifyWatermark
        || change instanceof TableChange.DropWatermark;
  }

  private void addColumn(TableChange.AddColumn add) {
    if (!add.getColumn().isPhysical()) {
      return;
    }
    Types.NestedField field = fieldOf(add.getColumn());
    fields.add(null, field);
    if (add.getPosition() != null) {
      moved.add(field.name());
    }
  }

  private void modifyColumn(TableChange.ModifyColumn modify) {
    Column before = modify.getOldColumn();
    Column after = modify.getNewColumn();
    String name = before.getName();
    if (before.isPhysical() != after.isPhysical()) {
      throw new IllegalArgumentException(
          "Column %s cannot change between physical and computed or METADATA. Drop it and add it."
              .formatted(name));
    }
    if (!before.isPhysical()) {
      return;
    }
    if (!before.getDataType().equals(after.getDataType())) {
      fields.retype(table.schema().asStruct().field(name), fieldOf(after));
    }
    if (!before.getComment().equals(after.getComment())) {
      update.updateColumnDoc(name, after.getComment().orElse(null));
    }
    if (!name.equals(after.getName())) {
      update.renameColumn(name, after.getName());
    }
    if (modify.getNewPosition() != null) {
      moved.add(after.getName());
    }
  }

  /** Goes by the final order, since a position may name a column that Iceberg does not have. */
  private void move(ResolvedSchema altered) {
    List<String> order =
        altered.getColumns().stream().filter(Column::isPhysical).map(Column::getName).toList();
    for (int position = 0; position < order.size(); position++) {
      String name = order.get(position);
      if (moved.contains(name) && position == 0) {
        update.moveFirst(name);
      } else if (moved.contains(name)) {
        update.moveAfter(name, order.get(position - 1));
      }
    }
  }

  private static Types.NestedField fieldOf(Column column) {
    return TableCreation.toIceberg(List.of(column)).columns().get(0);
  }
}
