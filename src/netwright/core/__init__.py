"""Graph, Model, Result, and the machinery that every other package stands on."""
