"""Models that find word classes for themselves."""
