"""An audit in words and charts."""
