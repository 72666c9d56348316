package dev.frazil.io;

import dev.frazil.testing.s3.S3Server;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Tag;

@Tag("services")
class S3RoutingTest extends RoutingContract {

  @Override
  FileIO newBackend() {
    return CatalogUtil.loadFileIO(S3FileIO.class.getName(), S3Server.shared().properties(), null);
  }

  @Override
  String root() {
    return S3Server.shared().newBucket();
  }
}
