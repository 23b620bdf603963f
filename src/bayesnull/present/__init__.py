"""Sentences, tables and plots, made from plain values."""
