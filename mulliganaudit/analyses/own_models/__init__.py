"""A user's function, or another program's sample, as a model of what people write down."""
