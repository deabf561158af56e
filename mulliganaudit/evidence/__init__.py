"""Bayes factors, fit, bounds, study planning and the models with parameters."""
