"""Reading, writing and checking lessons."""
