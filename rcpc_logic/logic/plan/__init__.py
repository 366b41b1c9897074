"""Which experiments would settle the directions that the consistent graphs leave open."""
