"""For each chapter, its figures and the checks of its text, from the same data."""
