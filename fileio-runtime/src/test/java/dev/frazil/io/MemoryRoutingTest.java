package dev.frazil.io;

import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;

class MemoryRoutingTest extends RoutingContract {

  @Override
  FileIO newBackend() {
    return new InMemoryFileIO();
  }

  @Override
  String root() {
    return "memory://root";
  }
}
