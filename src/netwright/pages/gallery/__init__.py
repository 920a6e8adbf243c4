"""Published results, redrawn: a script for each, and what runs them."""

from netwright.pages.gallery.assemble import NAMES, Reproduction, reproduce
from netwright.pages.gallery.run import Run

__all__ = ["NAMES", "Reproduction", "Run", "reproduce"]
