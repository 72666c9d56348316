package dev.frazil.vectorized.internal.read.page;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Expands pages from array to array, and checks their size. One thread uses it at a time. */
final class Decompressor implements AutoCloseable {
  private static final int GZIP_BUFFER_BYTES = 64 << 10;
  private static final int HADOOP_HEADER_BYTES = 2 * Integer.BYTES;

  private @Nullable ZstdDecompressCtx zstd;

  /** A run of bytes in an array. */
  record Slice(byte[] array, int offset, int length) {}

  void expand(CompressionCodec codec, Slice in, Slice out) {
    if (out.length == 0) {
      // A page of nulls may have no compressed stream at all.
      return;
    }
    int expanded;
    try {
      expanded =
          switch (codec) {
            case UNCOMPRESSED -> copy(in, out);
            case ZSTD -> zstd(in, out);
            case SNAPPY -> snappy(in, out);
            case GZIP -> gzip(in, out);
            case LZ4_RAW -> lz4(in, out);
            case LZ4 -> hadoopLz4(in, out) ? out.length : lz4(in, out);
            default -> throw UnreadableException.unsupported("the compression codec " + codec);
          };
    } catch (IOException | ZstdException | MalformedInputException e) {
      throw UnreadableException.damaged("a page is not valid " + codec, e);
    }
    if (expanded != out.length) {
      throw UnreadableException.damaged(
          "a page does not expand to the " + out.length + " bytes that it declares");
    }
  }

  private static int copy(Slice in, Slice out) {
    System.arraycopy(in.array, in.offset, out.array, out.offset, Math.min(in.length, out.length));
    return in.length;
  }

  private int zstd(Slice in, Slice out) {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    return zstd.decompressByteArray(
        out.array, out.offset, out.length, in.array, in.offset, in.length);
  }

  private static int snappy(Slice in, Slice out) throws IOException {
    // The native code trusts the length in the stream, and would write past the array.
    int length = Snappy.uncompressedLength(in.array, in.offset, in.length);
    return length == out.length
        ? Snappy.uncompress(in.array, in.offset, in.length, out.array, out.offset)
        : length;
  }

  /** A page may be several gzip members, which the stream reads as one. */
  private static int gzip(Slice in, Slice out) throws IOException {
    try (InputStream stream =
        new GZIPInputStream(
            new ByteArrayInputStream(in.array, in.offset, in.length),
            Math.max(1, Math.min(in.length, GZIP_BUFFER_BYTES)))) {
      int length = stream.readNBytes(out.array, out.offset, out.length);
      return stream.read() < 0 ? length : length + 1;
    }
  }

  private static int lz4(Slice in, Slice out) {
    return new Lz4Decompressor()
        .decompress(in.array, in.offset, in.length, out.array, out.offset, out.length);
  }

  /**
   * Reads Hadoop's framing: blocks, each its expanded size and then parts that follow their own
   * size. Some writers put bare LZ4 under the same codec id, and then this returns false.
   */
  private static boolean hadoopLz4(Slice in, Slice out) {
    ByteBuffer frames = ByteBuffer.wrap(in.array, in.offset, in.length);
    int done = 0;
    while (frames.remaining() >= HADOOP_HEADER_BYTES) {
      int block = frames.getInt();
      if (block < 0 || block > out.length - done) {
        return false;
      }
      int blockEnd = done + block;
      while (done < blockEnd) {
        int part = frames.remaining() < Integer.BYTES ? 0 : frames.getInt();
        if (part <= 0 || part > frames.remaining()) {
          return false;
        }
        try {
          done +=
              lz4(
                  new Slice(in.array, frames.position(), part),
                  new Slice(out.array, out.offset + done, blockEnd - done));
        } catch (MalformedInputException e) {
          return false;
        }
        frames.position(frames.position() + part);
      }
    }
    return done == out.length;
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
      zstd = null;
    }
  }
}
