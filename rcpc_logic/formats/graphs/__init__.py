"""Graphs in other tools' files and objects."""
