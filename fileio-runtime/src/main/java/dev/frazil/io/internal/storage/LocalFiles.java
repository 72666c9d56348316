package dev.frazil.io.internal.storage;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.exceptions.RuntimeIOException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Paths, listing and deleting on the local disk, in step with Hadoop's local file system. */
public final class LocalFiles {
  /** The JDK copies each read and write through native memory of the same size. */
  static final int CHUNK_BYTES = 256 << 10;

  private LocalFiles() {}

  static Path path(String location) {
    if (!Locations.isLocal(location)) {
      throw new IllegalArgumentException(
          "%s is not on the local disk. Remove io-impl, or set it to a FileIO for this scheme."
              .formatted(location));
    }
    try {
      return Path.of(Locations.scheme(location).isEmpty() ? location : withoutScheme(location));
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException(
          ("%s is not a valid local path: %s. Names beyond ASCII need a JVM that runs in a UTF-8"
                  + " locale, such as LANG=C.UTF-8.")
              .formatted(location, e.getReason()),
          e);
    }
  }

  private static String withoutScheme(String location) {
    String rest = location.substring("file:".length());
    if (rest.startsWith("//localhost/")) {
      return rest.substring("//localhost".length());
    }
    if (rest.startsWith("//") && !rest.startsWith("///")) {
      throw new IllegalArgumentException(
          "%s names a host. A local path needs three slashes, as in file:///data/warehouse."
              .formatted(location));
    }
    return rest;
  }

  public static void delete(String location) {
    Path path = path(location);
    try {
      Files.deleteIfExists(path);
      deleteChecksum(path);
    } catch (IOException e) {
      throw new RuntimeIOException(e, "Cannot delete %s: %s", location, e);
    }
  }

  /** Hadoop keeps a checksum beside each file, and refuses a file whose checksum is stale. */
  static void deleteChecksum(Path file) throws IOException {
    Path checksum = file.resolveSibling("." + file.getFileName() + ".crc");
    if (Files.exists(checksum)) {
      Files.deleteIfExists(checksum);
    }
  }

  public static List<FileInfo> list(String folder) {
    String base = LocationUtil.stripTrailingSlash(folder);
    List<FileInfo> files = new ArrayList<>();
    try {
      list(path(folder), base, files);
    } catch (IOException e) {
      throw new RuntimeIOException(e, "Cannot list %s: %s", folder, e);
    }
    return files;
  }

  private static void list(Path path, String location, List<FileInfo> files) throws IOException {
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (!attributes.isDirectory()) {
        files.add(
            new FileInfo(location, attributes.size(), attributes.lastModifiedTime().toMillis()));
        return;
      }
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          String name = String.valueOf(child.getFileName());
          if (!(name.startsWith(".") && name.endsWith(".crc"))) {
            list(child, location + "/" + name, files);
          }
        }
      }
    } catch (NoSuchFileException expected) {
      // Never made, or deleted meanwhile.
    }
  }

  public static void deleteTree(String folder) {
    try {
      Files.walkFileTree(path(folder), new Deleter());
    } catch (IOException e) {
      throw new RuntimeIOException(e, "Cannot delete %s: %s", folder, e);
    }
  }

  private static final class Deleter extends SimpleFileVisitor<Path> {
    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
      Files.deleteIfExists(file);
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
      return e instanceof NoSuchFileException
          ? FileVisitResult.CONTINUE
          : super.visitFileFailed(file, e);
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException e)
        throws IOException {
      super.postVisitDirectory(folder, e);
      Files.deleteIfExists(folder);
      return FileVisitResult.CONTINUE;
    }
  }
}
