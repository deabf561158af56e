"""The models with parameters."""
