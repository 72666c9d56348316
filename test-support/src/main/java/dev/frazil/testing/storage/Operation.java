package dev.frazil.testing.storage;

/** The calls that reach storage. Making an InputFile or an OutputFile is not one of them. */
public enum Operation {
  EXISTS,
  LENGTH,
  OPEN,
  READ,
  CLOSE_READ,
  CREATE,
  WRITE,
  CLOSE_WRITE,
  DELETE,
  LIST
}
