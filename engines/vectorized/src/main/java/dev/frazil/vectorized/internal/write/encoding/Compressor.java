package dev.frazil.vectorized.internal.write.encoding;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.airlift.compress.lz4.Lz4Compressor;
import java.io.Closeable;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Compresses pages, with one codec's state kept from page to page. */
public interface Compressor extends Closeable {
  /** Appends the compressed form of one sink to another. */
  void compress(ByteSink source, ByteSink out) throws IOException;

  @Override
  default void close() {}

  static Compressor of(CompressionCodec codec, OptionalInt level) {
    return switch (codec) {
      case UNCOMPRESSED -> (source, out) -> out.write(source);
      case ZSTD -> new Zstandard(level.orElse(Zstd.defaultCompressionLevel()));
      case GZIP -> new Gzip(level.orElse(Deflater.DEFAULT_COMPRESSION));
      case SNAPPY -> Compressor::snappy;
      case LZ4_RAW -> lz4(new Lz4Compressor());
      default -> throw new IllegalArgumentException("Cannot compress with " + codec);
    };
  }

  private static void snappy(ByteSink source, ByteSink out) throws IOException {
    byte[] target = out.reserve(32L + source.size() + source.size() / 6);
    out.setSize(out.size() + Snappy.compress(source.array(), 0, source.size(), target, out.size()));
  }

  private static Compressor lz4(Lz4Compressor lz4) {
    return (source, out) -> {
      int bound = lz4.maxCompressedLength(source.size());
      byte[] target = out.reserve(bound);
      out.setSize(
          out.size() + lz4.compress(source.array(), 0, source.size(), target, out.size(), bound));
    };
  }

  /** Zstandard, in one frame for each page. */
  final class Zstandard implements Compressor {
    private final ZstdCompressCtx context = new ZstdCompressCtx();

    private Zstandard(int level) {
      context.setLevel(level);
    }

    @Override
    public void compress(ByteSink source, ByteSink out) {
      byte[] target = out.reserve(Zstd.compressBound(source.size()));
      int room = target.length - out.size();
      out.setSize(
          out.size()
              + context.compressByteArray(
                  target, out.size(), room, source.array(), 0, source.size()));
    }

    @Override
    public void close() {
      context.close();
    }
  }

  /** Gzip around a reused deflater, which the JDK's stream would make anew for each page. */
  final class Gzip implements Compressor {
    private static final byte[] HEADER = {0x1F, (byte) 0x8B, 8, 0, 0, 0, 0, 0, 0, (byte) 0xFF};

    private final Deflater deflater;
    private final CRC32 checksum = new CRC32();

    private Gzip(int level) {
      this.deflater = new Deflater(level, true);
    }

    @Override
    public void compress(ByteSink source, ByteSink out) {
      out.write(HEADER, 0, HEADER.length);
      deflater.reset();
      deflater.setInput(source.array(), 0, source.size());
      deflater.finish();
      while (!deflater.finished()) {
        byte[] target = out.reserve(source.size() / 4 + 64);
        out.setSize(out.size() + deflater.deflate(target, out.size(), target.length - out.size()));
      }
      checksum.reset();
      checksum.update(source.array(), 0, source.size());
      out.writeInt((int) checksum.getValue());
      out.writeInt(source.size());
    }

    @Override
    public void close() {
      deflater.end();
    }
  }
}
