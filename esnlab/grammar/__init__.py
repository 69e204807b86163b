"""Grammars and sentence files."""
