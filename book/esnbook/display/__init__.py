"""Figures, tables and prose."""
