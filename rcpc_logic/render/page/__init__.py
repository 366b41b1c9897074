"""The HTML report: one file that needs nothing else. Python chooses what is said, and the scripts show it."""
