"""The battery of tests, the verdict and the suspect."""
