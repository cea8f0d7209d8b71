"""The usual shapes. Each is only text for the formula box."""

from typing import NamedTuple


class Shape(NamedTuple):
    label: str
    right_side: str
    """With x for the column across."""


SHAPES = (
    Shape("Exponential", "amplitude * exp(-x / tau) + baseline"),
    Shape("Power law", "scale * x^exponent"),
    Shape("Logistic growth", "capacity / (1 + exp(-rate * (x - midpoint)))"),
    Shape("Michaelis-Menten", "Vmax * x / (Km + x)"),
    Shape("Dose-response", "bottom + (top - bottom) / (1 + (EC50 / x)^hill)"),
    Shape("Gaussian peak", "height * exp(-(x - centre)^2 / (2 * sigma^2)) + baseline"),
    Shape("Sine", "amplitude * sin(omega * x + phase) + baseline"),
    Shape("Damped sine", "amplitude * exp(-x / tau) * sin(omega * x + phase) + baseline"),
)
