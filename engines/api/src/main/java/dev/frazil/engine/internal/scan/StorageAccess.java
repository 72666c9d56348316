package dev.frazil.engine.internal.scan;

import dev.frazil.engine.ScanContext;
import dev.frazil.io.IoScope;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.InputFile;

/** A reader's scope together with its table's encryption. */
public record StorageAccess(IoScope scope, EncryptionManager encryption) implements ScanContext {
  @Override
  public InputFile inputFile(ContentFile<?> file) {
    InputFile stored = scope.fileIO().newInputFile(file.location(), file.fileSizeInBytes());
    return file.keyMetadata() == null
        ? stored
        : encryption.decrypt(EncryptedFiles.encryptedInput(stored, file.keyMetadata()));
  }
}
