package dev.frazil.io;

import java.io.IOException;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Notes the thread of each call on any FileIO, and on all that the FileIO hands out. */
final class WitnessFileIO implements DelegateFileIO {
  record Call(String method, String thread) {}

  private final FileIO io;
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();

  WitnessFileIO(FileIO io) {
    this.io = io;
  }

  Set<Call> calls() {
    return calls;
  }

  private void note(String method) {
    calls.add(new Call(method, Thread.currentThread().getName()));
  }

  @Override
  public InputFile newInputFile(String location) {
    note("newInputFile");
    return new Input(io.newInputFile(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    note("newInputFile");
    return new Input(io.newInputFile(location, length));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    note("newOutputFile");
    return new Output(io.newOutputFile(location));
  }

  @Override
  public void deleteFile(String location) {
    note("deleteFile");
    io.deleteFile(location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    note("deleteFiles");
    ((SupportsBulkOperations) io).deleteFiles(locations);
  }

  @Override
  public void deletePrefix(String prefix) {
    note("deletePrefix");
    ((SupportsPrefixOperations) io).deletePrefix(prefix);
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    note("listPrefix");
    Iterator<FileInfo> files = ((SupportsPrefixOperations) io).listPrefix(prefix).iterator();
    return () ->
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            note("list.hasNext");
            return files.hasNext();
          }

          @Override
          public FileInfo next() {
            note("list.next");
            return files.next();
          }
        };
  }

  private final class Input implements InputFile {
    private final InputFile file;

    Input(InputFile file) {
      this.file = file;
    }

    @Override
    public long getLength() {
      note("getLength");
      return file.getLength();
    }

    @Override
    public boolean exists() {
      note("exists");
      return file.exists();
    }

    @Override
    public SeekableInputStream newStream() {
      note("newStream");
      SeekableInputStream in = file.newStream();
      return in instanceof RangeReadable ? new RangedIn(in) : new In(in);
    }

    @Override
    public String location() {
      return file.location();
    }
  }

  private class In extends SeekableInputStream {
    final SeekableInputStream in;

    In(SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      note("seek");
      in.seek(position);
    }

    @Override
    public int read() throws IOException {
      note("read");
      return in.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      note("read");
      return in.read(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      note("in.close");
      in.close();
    }
  }

  private final class RangedIn extends In implements RangeReadable {
    RangedIn(SeekableInputStream in) {
      super(in);
    }

    @Override
    public void readFully(long position, byte[] bytes, int offset, int length) throws IOException {
      note("read");
      ((RangeReadable) in).readFully(position, bytes, offset, length);
    }

    @Override
    public int readTail(byte[] bytes, int offset, int length) throws IOException {
      note("read");
      return ((RangeReadable) in).readTail(bytes, offset, length);
    }
  }

  private final class Output implements OutputFile {
    private final OutputFile file;

    Output(OutputFile file) {
      this.file = file;
    }

    @Override
    public PositionOutputStream create() {
      note("create");
      return new Out(file.create());
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      note("createOrOverwrite");
      return new Out(file.createOrOverwrite());
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(file.toInputFile());
    }
  }

  private final class Out extends PositionOutputStream {
    private final PositionOutputStream out;

    Out(PositionOutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() throws IOException {
      return out.getPos();
    }

    @Override
    public void write(int value) throws IOException {
      note("write");
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      note("write");
      out.write(bytes, offset, length);
    }

    @Override
    public void flush() throws IOException {
      note("flush");
      out.flush();
    }

    @Override
    public void close() throws IOException {
      note("out.close");
      out.close();
    }
  }
}
