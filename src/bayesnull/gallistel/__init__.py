"""The analyses of Gallistel (2009): rival theories, homogeneity and additivity."""
