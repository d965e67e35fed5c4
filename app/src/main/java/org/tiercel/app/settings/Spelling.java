package org.tiercel.app.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Guesses what a misspelt word was meant to be. */
public final class Spelling {
    private Spelling() {}

    public static Optional<String> closest(String typed, Collection<String> known) {
        String word = bare(typed);
        return known.stream()
                .filter(candidate -> resembles(word, bare(candidate)))
                .min(Comparator.comparingInt(candidate -> distance(word, bare(candidate))));
    }

    private static boolean resembles(String word, String candidate) {
        int shorter = Math.min(word.length(), candidate.length());
        return distance(word, candidate) <= Math.max(1, (candidate.length() + 1) / 3)
                || (shorter >= 4 && (candidate.contains(word) || word.contains(candidate)));
    }

    private static String bare(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }

    /** Levenshtein's, with a swap of neighbours counted as one slip. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
