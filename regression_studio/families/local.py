"""Locally weighted regression: least squares afresh at each query, with the near rows counting."""

from dataclasses import dataclass, replace

from regression_studio.families.linear import Linear


@dataclass(frozen=True)
class Local(Linear):
    bandwidth: float | None = None

    name, label, purpose = "local", "Locally weighted", "follows a curve of any shape"
    is_local = True
    has_likelihood = False
    notation = replace(Linear.notation, about_cost="Each row's w falls with its distance from q.")

    @property
    def predicts_observations(self) -> bool:
        return False

    def with_known_errors(self) -> "Local":
        return self


LOCAL = Local()
