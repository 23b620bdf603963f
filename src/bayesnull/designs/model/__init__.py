"""Tests on a fitted formula model."""
