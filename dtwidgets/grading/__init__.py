"""Handing lessons out, and marking what comes back."""
