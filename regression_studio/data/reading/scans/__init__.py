"""A pass over each kind of workbook before the library opens it, since it cannot be stopped."""
