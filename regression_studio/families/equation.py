"""Least squares for a typed equation, whose value stands in the score's place."""

from dataclasses import replace

from regression_studio.families.linear import Linear


class TypedEquation(Linear):
    name, label, purpose = "equation", "Equation", "fits any curve that you type"
    quadratic = False
    has_terms = False
    greatest_curvature = None
    notation = replace(Linear.notation, errors="h - y")

    def with_known_errors(self) -> "TypedEquation":
        return _MEASURED


class _Measured(TypedEquation):
    known_dispersion = True


EQUATION, _MEASURED = TypedEquation(), _Measured()
