"""Hunts and the census."""
