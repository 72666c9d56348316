package dev.frazil.io.internal.storage;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The object stores for which Iceberg has a FileIO of its own. */
enum CloudStore {
  S3(
      "aws.s3.S3FileIO",
      "software.amazon.awssdk.services.s3.S3Client",
      "s3\\..*|client\\.(?!pool).*"),
  GCS("gcp.gcs.GCSFileIO", "com.google.cloud.storage.Storage", "gcs\\..*"),
  AZURE(
      "azure.adlsv2.ADLSFileIO", "com.azure.storage.file.datalake.DataLakeFileClient", "adls\\..*");

  private final String fileIO;
  private final String client;
  private final String keyPattern;

  CloudStore(String fileIO, String client, String keyPattern) {
    this.fileIO = "org.apache.iceberg." + fileIO;
    this.client = client;
    this.keyPattern = keyPattern;
  }

  static @Nullable CloudStore of(String scheme) {
    return switch (scheme) {
      case "s3", "s3a", "s3n" -> S3;
      case "gs" -> GCS;
      case "abfs", "abfss", "wasb", "wasbs" -> AZURE;
      default -> null;
    };
  }

  String fileIO() {
    return fileIO;
  }

  boolean isConfiguredIn(Map<String, String> properties) {
    return properties.keySet().stream().anyMatch(key -> key.matches(keyPattern));
  }

  boolean isPresent() {
    return Classes.find(client).isPresent() && Classes.find(fileIO).isPresent();
  }

  /** The FileIO itself would miss its client only at the first request. */
  void requirePresent() {
    if (!isPresent()) {
      throw new IllegalArgumentException(
          "The client for this store is not on the class path. " + Classes.remedy(fileIO));
    }
  }
}
