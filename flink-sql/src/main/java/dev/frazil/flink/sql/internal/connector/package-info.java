/** Tables with {@code 'connector'='iceberg'}, which are declared outside an Iceberg catalog. */
@NullMarked
package dev.frazil.flink.sql.internal.connector;

import org.jspecify.annotations.NullMarked;
