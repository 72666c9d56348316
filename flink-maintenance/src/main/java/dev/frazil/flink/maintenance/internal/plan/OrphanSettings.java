package dev.frazil.flink.maintenance.internal.plan;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.internal.options.Options;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.actions.DeleteOrphanFiles.PrefixMismatchMode;
import org.jspecify.annotations.Nullable;

/**
 * How orphans are told from a table's files.
 *
 * @param location the folder to look in; null is the table's
 */
public record OrphanSettings(
    Duration minAge,
    @Nullable String location,
    Map<String, String> equalSchemes,
    Map<String, String> equalAuthorities,
    PrefixMismatchMode onMismatch,
    CleanupEffort effort)
    implements Serializable {

  public static OrphanSettings of(Options options) {
    if (!options.get(MaintenanceOptions.PREFIX_LISTING)) {
      throw new IllegalArgumentException(
          "Option %s cannot be false: files are always listed through the table's FileIO"
              .formatted(MaintenanceOptions.PREFIX_LISTING.key()));
    }
    Map<String, String> schemes =
        pairs(
            MaintenanceOptions.EQUAL_SCHEMES,
            MaintenanceOptions.EQUAL_SCHEMES.declaration().defaultValue());
    schemes.putAll(
        pairs(MaintenanceOptions.EQUAL_SCHEMES, options.get(MaintenanceOptions.EQUAL_SCHEMES)));
    return new OrphanSettings(
        Duration.ofSeconds(
            options.bounded(MaintenanceOptions.ORPHAN_MIN_AGE_SECONDS, 0, Integer.MAX_VALUE)),
        options.find(MaintenanceOptions.ORPHAN_LOCATION).orElse(null),
        schemes,
        pairs(
            MaintenanceOptions.EQUAL_AUTHORITIES,
            options.get(MaintenanceOptions.EQUAL_AUTHORITIES)),
        options.get(MaintenanceOptions.PREFIX_MISMATCH),
        CleanupEffort.of(
            options, MaintenanceOptions.ORPHAN_THREADS, MaintenanceOptions.ORPHAN_DELETE_BATCH));
  }

  private static Map<String, String> pairs(Option<String> option, String text) {
    Map<String, String> pairs = new HashMap<>();
    for (String pair : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] sides = pair.split("=", -1);
      if (sides.length != 2 || sides[0].isBlank() || sides[1].isBlank()) {
        throw new IllegalArgumentException(
            "Option %s must be pairs such as a=b with commas between, got '%s'"
                .formatted(option.key(), text));
      }
      pairs.put(sides[0].strip(), sides[1].strip());
    }
    return pairs;
  }
}
