"""Raw data or a fit to effects. The modules here serve both `long` and `model`."""
