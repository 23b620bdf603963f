"""Arrays in; log Bayes factors and robustness regions out."""
