"""A question, the engines that answer it, and the one place where their findings become results."""
