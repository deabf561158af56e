"""The fair shuffle and the known faults, as models."""
