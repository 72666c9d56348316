package dev.frazil.flink.maintenance.internal.cleanup;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.maintenance.internal.plan.OrphanSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.Tasks;

/**
 * Every file that a table's metadata leads to. Only hashes are kept, 24 bytes for a file; a
 * collision can only keep an orphan.
 */
final class UsedFiles {
  private static final Pattern LOCATION =
      Pattern.compile("(?:([a-zA-Z][\\w+.-]*):(?://([^/]*))?)?(.*)", Pattern.DOTALL);
  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private final OrphanSettings settings;
  private long[] hashes = new long[1024];
  private int count;

  /** How a listed file relates to the table. */
  enum Match {
    USED,
    /** The table knows the path under another scheme or authority. */
    OTHER_PREFIX,
    UNUSED
  }

  private record Location(String scheme, String authority, String path) {
    String name() {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  private UsedFiles(OrphanSettings settings) {
    this.settings = settings;
  }

  /** Fails unless all metadata can be read, since a gap would make live files look unused. */
  static UsedFiles of(OpenTable open, OrphanSettings settings) {
    Table table = open.table();
    UsedFiles used = new UsedFiles(settings);
    used.add(ReachableFileUtil.versionHintLocation(table));
    ReachableFileUtil.metadataFileLocations(table, false).forEach(used::add);
    ReachableFileUtil.manifestListLocations(table).forEach(used::add);
    ReachableFileUtil.statisticsFilesLocations(table).forEach(used::add);
    Set<ManifestFile> manifests = ConcurrentHashMap.newKeySet();
    inParallel(
        open, table.snapshots(), snapshot -> manifests.addAll(snapshot.allManifests(table.io())));
    inParallel(open, manifests, manifest -> used.addManifest(table, manifest));
    used.compact();
    return used;
  }

  private static <T> void inParallel(OpenTable open, Iterable<T> items, Consumer<T> work) {
    Tasks.foreach(items)
        .executeWith(open.planningPool())
        .stopOnFailure()
        .throwFailureWhenFinished()
        .run(work::accept);
  }

  private void addManifest(Table table, ManifestFile manifest) {
    add(manifest.path());
    try (ManifestReader<? extends ContentFile<?>> files =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, table.io(), table.specs())
            : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
      files.select(List.of(DataFile.FILE_PATH.name())).forEach(file -> add(file.location()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read manifest " + manifest.path(), e);
    }
  }

  private synchronized void add(String text) {
    if (count + 3 > hashes.length) {
      // Merged manifests repeat their files, so dropping repeats often makes the room.
      compact();
      hashes = Arrays.copyOf(hashes, Math.max(hashes.length, 2 * count));
    }
    Location location = parse(text);
    hashes[count++] = hash(location.scheme(), location.authority(), location.path());
    hashes[count++] = hash(location.path());
    hashes[count++] = hash("", location.name());
  }

  private synchronized void compact() {
    Arrays.sort(hashes, 0, count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (kept == 0 || hashes[i] != hashes[kept - 1]) {
        hashes[kept++] = hashes[i];
      }
    }
    count = kept;
  }

  Match match(String text) {
    Location listed = parse(text);
    // A location without a scheme or an authority stands for any.
    for (String scheme : List.of(listed.scheme(), "")) {
      for (String authority : List.of(listed.authority(), "")) {
        if (contains(hash(scheme, authority, listed.path()))) {
          return Match.USED;
        }
      }
    }
    if (contains(hash(listed.path()))) {
      return Match.OTHER_PREFIX;
    }
    // Links, relative paths and escapes give one file several paths, so its name alone protects it.
    return contains(hash("", listed.name())) ? Match.USED : Match.UNUSED;
  }

  /** Returns a listed file's path from a folder on, or its whole path if the listing respelt it. */
  String pathBelow(String folder, String file) {
    String start = parse(folder).path();
    String path = parse(file).path();
    return path.startsWith(start) ? path.substring(start.length()) : path;
  }

  private synchronized boolean contains(long hash) {
    return Arrays.binarySearch(hashes, 0, count, hash) >= 0;
  }

  private Location parse(String text) {
    Matcher parts = LOCATION.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("Not a file's location: " + text);
    }
    String scheme = Objects.requireNonNullElse(parts.group(1), "");
    String authority = Objects.requireNonNullElse(parts.group(2), "");
    return new Location(
        settings.equalSchemes().getOrDefault(scheme, scheme),
        settings.equalAuthorities().getOrDefault(authority, authority),
        parts.group(3));
  }

  private static long hash(String... parts) {
    long hash = FNV_OFFSET;
    for (String part : parts) {
      for (int i = 0; i < part.length(); i++) {
        hash = (hash ^ part.charAt(i)) * FNV_PRIME;
      }
      hash *= FNV_PRIME;
    }
    return hash;
  }
}
