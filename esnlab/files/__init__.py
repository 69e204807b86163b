"""The one door for files: from bytes to text, to records, to words."""
