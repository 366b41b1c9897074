"""Finding an exact distribution that has just the independences of a complete table.

Both searches add one variable at a time. They only propose: `api/realisation.py` has the exact oracle check the result.
"""
