"""A module of cases for each part of the library."""
