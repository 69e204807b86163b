"""What neither paper needs. The lower layers reach it by name only, through the registry."""
