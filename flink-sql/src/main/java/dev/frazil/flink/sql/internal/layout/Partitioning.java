package dev.frazil.flink.sql.internal.layout;

import dev.frazil.flink.sql.internal.table.DefinitionOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.TableDistribution;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A partition spec as {@code PARTITIONED BY}, {@code partitioning} and {@code DISTRIBUTED BY}. */
public final class Partitioning {
  public static final String KEY = DefinitionOptions.PARTITIONING.key();

  private Partitioning() {}

  private record Field(LayoutTerm term, @Nullable String name) {}

  /** Joins the three in that order. What the option lists too stands where the option has it. */
  public static PartitionSpec spec(CatalogTable definition, Schema schema) {
    String text = definition.getOptions().getOrDefault(KEY, "");
    List<Field> listed = parse(text, schema);
    List<Field> fields = new ArrayList<>();
    for (String key : definition.getPartitionKeys()) {
      LayoutTerm term = term(LayoutTerm.IDENTITY, 0, key, schema);
      if (find(listed, term) == null) {
        fields.add(new Field(term, null));
      }
    }
    fields.addAll(listed);
    definition
        .getDistribution()
        .map(distribution -> buckets(distribution, schema))
        .filter(term -> find(listed, term) == null)
        .ifPresent(term -> fields.add(new Field(term, null)));
    try {
      return build(fields, schema);
    } catch (IllegalArgumentException | ValidationException e) {
      throw text.isBlank() ? e : LayoutParser.invalid(KEY, text, e);
    }
  }

  /** Makes the text the whole spec of new files. Iceberg keeps the fields that stay in place. */
  public static void change(Transaction transaction, String text) {
    Table table = transaction.table();
    List<Field> wanted = parse(text, table.schema());
    UpdatePartitionSpec update = transaction.updateSpec();
    for (PartitionField current : liveFields(table)) {
      Field kept = find(wanted, termOf(current));
      if (kept == null) {
        update.removeField(current.name());
      } else if (kept.name() != null && !kept.name().equals(current.name())) {
        update.renameField(current.name(), kept.name());
      }
      wanted.remove(kept);
    }
    try {
      wanted.forEach(
          field -> update.addField(field.name(), field.term().toIceberg(table.schema())));
      update.apply();
    } catch (IllegalArgumentException | ValidationException e) {
      throw LayoutParser.invalid(KEY, text, e);
    }
    update.commit();
  }

  /** Carries out {@code ALTER TABLE ... ADD DISTRIBUTION}. */
  public static void addBuckets(Transaction transaction, TableDistribution distribution) {
    Table table = transaction.table();
    LayoutTerm buckets = buckets(distribution, table.schema());
    for (PartitionField field : liveFields(table)) {
      if (field.sourceId() == buckets.sourceId()
          && termOf(field).transform().equals(LayoutTerm.BUCKET)) {
        throw new IllegalArgumentException(
            "It already has %s. To change that, set the option %s."
                .formatted(termOf(field).text(table.schema()), KEY));
      }
    }
    transaction.updateSpec().addField(buckets.toIceberg(table.schema())).commit();
  }

  /** Flink's partition keys are top-level columns, so any other spec has none. */
  public static List<String> keys(Table table) {
    List<String> keys = new ArrayList<>();
    for (PartitionField field : liveFields(table)) {
      Types.NestedField source = table.schema().asStruct().field(field.sourceId());
      if (source == null || !field.transform().isIdentity()) {
        return List.of();
      }
      keys.add(source.name());
    }
    return keys;
  }

  /** Returns the option's value, which is empty where {@link #keys} says it all. */
  public static String text(Table table) {
    if (!keys(table).isEmpty()) {
      return "";
    }
    return liveFields(table).stream()
        .map(field -> text(field, table.spec().schema()))
        .collect(Collectors.joining(", "));
  }

  private static String text(PartitionField field, Schema schema) {
    LayoutTerm term = termOf(field);
    // Iceberg adds the width to the name of a field that is added later.
    boolean hasUsualName =
        field.name().matches(Pattern.quote(usualName(term, schema)) + "(_" + term.width() + ")?");
    return term.text(schema)
        + (hasUsualName ? "" : " AS " + ColumnPaths.quotedIfNeeded(field.name()));
  }

  private static String usualName(LayoutTerm term, Schema schema) {
    String column = schema.findColumnName(term.sourceId());
    return switch (term.transform()) {
      case LayoutTerm.IDENTITY -> column;
      case LayoutTerm.TRUNCATE -> column + "_trunc";
      default -> column + "_" + term.transform();
    };
  }

  private static List<PartitionField> liveFields(Table table) {
    return table.spec().fields().stream().filter(field -> !field.transform().isVoid()).toList();
  }

  private static LayoutTerm termOf(PartitionField field) {
    return LayoutTerm.of(field.transform(), field.sourceId());
  }

  private static @Nullable Field find(List<Field> fields, LayoutTerm term) {
    return fields.stream().filter(field -> field.term().equals(term)).findFirst().orElse(null);
  }

  /** Building the spec finds fields that repeat or contradict each other. */
  private static List<Field> parse(String text, Schema schema) {
    try {
      List<Field> fields =
          LayoutParser.list(
              text,
              schema,
              parser -> new Field(parser.term(), parser.accept("AS") ? parser.name() : null));
      build(fields, schema);
      return fields;
    } catch (IllegalArgumentException | ValidationException e) {
      throw LayoutParser.invalid(KEY, text, e);
    }
  }

  private static LayoutTerm buckets(TableDistribution distribution, Schema schema) {
    if (distribution.getKind() == TableDistribution.Kind.RANGE
        || distribution.getBucketKeys().size() != 1
        || distribution.getBucketCount().isEmpty()) {
      throw new IllegalArgumentException(
          "Iceberg's buckets hash one column, as in DISTRIBUTED BY (id) INTO 16 BUCKETS. For several, use '%s'='bucket(4, a), bucket(4, b)'."
              .formatted(KEY));
    }
    return term(
        LayoutTerm.BUCKET,
        distribution.getBucketCount().get(),
        distribution.getBucketKeys().get(0),
        schema);
  }

  private static LayoutTerm term(String transform, int width, String column, Schema schema) {
    return LayoutParser.checked(
        new LayoutTerm(transform, width, schema.asStruct().field(column).fieldId()), schema);
  }

  private static PartitionSpec build(List<Field> fields, Schema schema) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (Field field : fields) {
      LayoutTerm term = field.term();
      String column = schema.findColumnName(term.sourceId());
      String name = Objects.requireNonNullElse(field.name(), usualName(term, schema));
      switch (term.transform()) {
        case "year" -> spec.year(column, name);
        case "month" -> spec.month(column, name);
        case "day" -> spec.day(column, name);
        case "hour" -> spec.hour(column, name);
        case LayoutTerm.BUCKET -> spec.bucket(column, term.width(), name);
        case LayoutTerm.TRUNCATE -> spec.truncate(column, term.width(), name);
        default -> spec.identity(column, name);
      }
    }
    return spec.build();
  }
}
