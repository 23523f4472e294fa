"""Built-in tables, generators, and the reader for a user's own file."""

from dtwidgets.datasets.built_in import DATASETS, load

__all__ = ["DATASETS", "load"]
