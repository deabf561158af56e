"""What was seen: the records, and one reader a format."""
