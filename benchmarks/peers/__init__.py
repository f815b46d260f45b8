"""The plant beside LitServe, Ray Serve and the limit, in one run."""
