"""Model formulas in R’s notation: reading them, their splines, and editing them."""
