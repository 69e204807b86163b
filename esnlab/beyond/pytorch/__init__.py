"""Networks that PyTorch trains."""
