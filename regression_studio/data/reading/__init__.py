"""From a file, pasted text or a DataFrame to a Table."""
