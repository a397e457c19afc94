"""`pytest --plyground`."""
