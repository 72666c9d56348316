/** Parquet's encodings, dictionaries, bloom filter and codecs, over plain arrays. */
@NullMarked
package dev.frazil.vectorized.internal.write.encoding;

import org.jspecify.annotations.NullMarked;
