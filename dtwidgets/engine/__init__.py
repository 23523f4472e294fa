"""The algorithms, on NumPy and pandas alone."""
