"""A belt, its produce and a PLC, for running a plant with no hardware."""
