package dev.frazil.vectorized.internal.read.column;

import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.engine.internal.VectorValues;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;

/** Reads the columns of a shredded variant, and encodes each value again in one piece. */
final class ShreddedVariantReader implements FieldReader {
  private final FieldReader reader;
  private final StructVector parts;
  private final Shredding shredding;

  ShreddedVariantReader(FieldReader reader, Types.StructType parts, Shredding shredding) {
    this.reader = reader;
    this.parts = (StructVector) Vector.of(parts);
    this.shredding = shredding;
  }

  @Override
  public int read(Vector out, int offset, int rows) {
    parts.reset();
    int slots = reader.read(parts, 0, rows);
    out.reserve(offset + slots);
    for (int slot = 0; slot < slots; slot++) {
      VectorValues.set(
          out, Types.VariantType.get(), offset + slot, parts.isNull(slot) ? null : variant(slot));
    }
    return slots;
  }

  private Variant variant(int slot) {
    Vector dictionaries = parts.child(Shredding.METADATA_PART);
    if (dictionaries.isNull(slot)) {
      throw UnreadableException.damaged("a variant has no metadata");
    }
    VariantMetadata metadata = Variants.metadata(Shredding.buffer(dictionaries, slot));
    return Variant.of(metadata, shredding.requiredValue(parts, slot, metadata));
  }

  @Override
  public Levels levels() {
    return reader.levels();
  }
}
