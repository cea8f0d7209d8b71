"""Independent answers and data that several tests share."""
