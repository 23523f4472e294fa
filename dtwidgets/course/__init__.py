"""The exercises of each lesson. A module is named after its notebook."""
