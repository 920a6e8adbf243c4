"""Models against data."""
