"""The builder and the explorers. Each writes HTML in Python; one small script shows it and reports clicks."""
