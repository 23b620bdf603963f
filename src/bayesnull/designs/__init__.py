"""Raw data or a fit to an effects table: t-tests, contrasts and awareness measures."""
