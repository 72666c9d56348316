package dev.frazil.vectorized.internal.read.file;

import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TTransport;

/**
 * Reads Parquet's metadata structures. Unlike the library's own entry points, it holds declared
 * sizes against the bytes that are left, and bounds the nesting.
 */
public final class ThriftReader {
  private final BoundedProtocol protocol;

  public ThriftReader(ByteInput input) {
    this.protocol = new BoundedProtocol(input);
  }

  /** Fills the structure. Its binary fields may share the input's current window. */
  public <T extends TBase<?, ?>> T read(T structure, String what) {
    try {
      structure.read(protocol);
      return structure;
    } catch (TException e) {
      throw UnreadableException.damaged(what + " cannot be parsed", e);
    }
  }

  private static final class BoundedProtocol extends TCompactProtocol {
    private final ByteInput input;
    private int depth;

    BoundedProtocol(ByteInput input) {
      super(new InputTransport(input));
      this.input = input;
    }

    private void enter(int elements) {
      input.require(elements);
      Limits.checkBytes((long) Long.BYTES * elements, "a list in the metadata");
      Limits.checkDepth(++depth, "the metadata");
    }

    @Override
    public TStruct readStructBegin() throws TException {
      enter(0);
      return super.readStructBegin();
    }

    @Override
    public void readStructEnd() throws TException {
      depth--;
      super.readStructEnd();
    }

    // A set begins as a list does.
    @Override
    public TList readListBegin() throws TException {
      TList list = super.readListBegin();
      enter(list.size);
      return list;
    }

    @Override
    public void readListEnd() {
      depth--;
    }

    @Override
    public void readSetEnd() {
      depth--;
    }

    @Override
    public TMap readMapBegin() throws TException {
      TMap map = super.readMapBegin();
      enter(map.size);
      return map;
    }

    @Override
    public void readMapEnd() {
      depth--;
    }
  }

  private static final class InputTransport extends TTransport {
    private final ByteInput input;

    InputTransport(ByteInput input) {
      this.input = input;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      input.read(target, offset, length);
      return length;
    }

    @Override
    public byte[] getBuffer() {
      return input.array();
    }

    @Override
    public int getBufferPosition() {
      return input.position();
    }

    @Override
    public int getBytesRemainingInBuffer() {
      return input.contiguous();
    }

    @Override
    public void consumeBuffer(int length) {
      input.skip(length);
    }

    @Override
    public void checkReadBytesAvailable(long length) {
      input.require(length);
      Limits.checkBytes(length, "a value in the metadata");
    }

    @Override
    public TConfiguration getConfiguration() {
      return TConfiguration.DEFAULT;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      throw new UnsupportedOperationException("This transport only reads");
    }

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void open() {}

    @Override
    public void close() {}
  }
}
