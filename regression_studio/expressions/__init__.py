"""One small language for computed columns, conditions and formulas. It is never executed."""
