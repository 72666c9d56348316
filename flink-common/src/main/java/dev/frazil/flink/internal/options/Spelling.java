package dev.frazil.flink.internal.options;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the key that a misspelt one was meant to be. */
final class Spelling {
  private static final int CHARACTERS_PER_TYPO = 6;
  private static final int MAX_TYPOS = 2;

  private Spelling() {}

  static Optional<String> nearest(String key, Collection<String> keys) {
    String typed = letters(key);
    return keys.stream()
        .sorted()
        .filter(
            known -> {
              String meant = letters(known);
              int typos = Math.min(MAX_TYPOS, meant.length() / CHARACTERS_PER_TYPO);
              return Math.abs(typed.length() - meant.length()) <= typos
                  && distance(typed, meant) <= typos;
            })
        .min(Comparator.comparingInt(known -> distance(typed, letters(known))));
  }

  private static String letters(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
