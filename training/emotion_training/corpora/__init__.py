"""Readers for public corpora and users' files."""
