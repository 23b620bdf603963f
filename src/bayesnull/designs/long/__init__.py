"""Tests on long data."""
