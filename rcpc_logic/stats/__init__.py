"""Tests and scores on samples."""
