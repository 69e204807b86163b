"""What every layer shares: word ids, the interfaces of models, seeds, and stored files."""
