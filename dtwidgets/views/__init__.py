"""A model as pictures, rules, code and worked arithmetic. Nothing here is interactive."""
