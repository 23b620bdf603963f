"""Whether knowledge is conscious, from trial-level data (Dienes 2015)."""
