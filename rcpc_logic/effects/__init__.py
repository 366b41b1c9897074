"""How much a cause acts on an outcome, and what to adjust for, over all the consistent graphs."""
