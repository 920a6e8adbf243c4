"""Speed, side by side with peers. `python -m benchmarks --help` shows how to run it."""
