"""Measurements of speed and accuracy. Run each as a module: python -m benchmarks.NAME."""
