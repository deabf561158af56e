"""Which kind of table a header is of, and which of its columns that kind can use."""
