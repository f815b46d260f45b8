"""The operator console: a few pages for a tablet, and the metrics."""
