"""What a consistent graph must satisfy, one assumption a file."""
