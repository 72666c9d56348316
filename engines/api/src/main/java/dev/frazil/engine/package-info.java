/** The interfaces of engines, which turn files into batches and batches into files. */
@NullMarked
package dev.frazil.engine;

import org.jspecify.annotations.NullMarked;
