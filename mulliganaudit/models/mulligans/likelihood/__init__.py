"""The chance of a whole record, by the cheapest exact method that its rule allows."""
