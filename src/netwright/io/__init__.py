"""Network files in, and out."""
