"""Regression Studio: fit linear, polynomial and logistic models and see how it is done."""

__version__ = "1.0.0"
