"""What a reader can move or type into. The scripts are in ``browser``."""
