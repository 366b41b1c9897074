"""Data tables and covariance matrices, in files and in memory."""
