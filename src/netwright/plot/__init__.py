"""Drawing primitives over arrays, in one house style."""
