"""Listing and counting the consistent graphs."""
