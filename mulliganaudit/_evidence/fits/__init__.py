"""Models with parameters. Each is a density in NumPy, shared by quadrature and PyMC."""
