"""The report: every question asked of one network, a module for each section."""
