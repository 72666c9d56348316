package dev.frazil.vectorized.internal.read.page;

/** The rows of each page that was fetched, from a chunk's offset index. */
public record PageRows(long[] starts, long[] ends) {}
