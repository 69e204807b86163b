"""Predictors that learn from sentences."""
