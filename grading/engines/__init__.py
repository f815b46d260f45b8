"""Engines run a model's network. Each is one module; a process imports only the one it uses."""
