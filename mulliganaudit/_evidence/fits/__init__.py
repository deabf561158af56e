"""Models with parameters. Each is a density in NumPy, which quadrature and PyMC's samplers share."""
