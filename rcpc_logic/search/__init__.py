"""The search for adjacencies and separating sets."""
