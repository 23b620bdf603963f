"""Plots. Importing any module here loads matplotlib, so callers import them on first use."""
