"""Built-in tables, generators, and the reader for a user's own file."""

from dtwidgets.datasets.built_in import DATASETS, load
from dtwidgets.datasets.points import coast, daily_temperature

__all__ = ["DATASETS", "coast", "daily_temperature", "load"]
