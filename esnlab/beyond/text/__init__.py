"""Real text: its models, treebanks and stimuli."""
