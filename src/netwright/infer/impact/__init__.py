"""The Wang-Song-Barabási model of citation histories."""
