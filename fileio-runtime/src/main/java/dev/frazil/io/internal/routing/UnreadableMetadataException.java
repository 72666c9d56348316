package dev.frazil.io.internal.routing;

import org.apache.iceberg.exceptions.NotFoundException;

/**
 * A table's metadata file can't be read, for a reason that won't pass: denied access, a missing jar
 * or a wrong setting. Iceberg's catalogs retry that read for a minute and a half on every exception
 * but NotFoundException, hence the superclass.
 */
final class UnreadableMetadataException extends NotFoundException {
  private static final long serialVersionUID = 1L;

  UnreadableMetadataException(Exception cause) {
    super(cause, "%s", cause.getMessage());
  }
}
