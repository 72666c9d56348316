package dev.frazil.testing.storage;

/**
 * One call to storage, recorded as it starts.
 *
 * @param thread the name of the calling thread
 * @param bytes how many bytes a read asked for or a write offered; zero for other operations
 */
public record StorageCall(Operation operation, String path, String thread, long bytes) {}
