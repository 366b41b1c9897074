"""What a DAG costs on a sample: how badly it fits, and a price for its size."""
