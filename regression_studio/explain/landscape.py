"""Words for the pictures of the cost."""

from regression_studio.analysis.terrain import Terrain
from regression_studio.explain.equation import theta_names
from regression_studio.solvers.problem import Problem
from regression_studio.study.landscape import Landscape
from regression_studio.study.run import Run


def theta_titles(run: Run) -> list[str]:
    pairs = zip(theta_names(run), run.problem.term_names, strict=True)
    return [f"{theta} ({term})" for theta, term in pairs]


def path_label(run: Run, stepped: Run) -> str:
    return run.method.label if stepped is run else "Gradient descent, for comparison"


def minimum_label(problem: Problem) -> str:
    unique = problem.ridge or problem.rank == problem.design.term_count
    return "Minimum" if unique else "One of many minima"


def sample_note(terrain: Terrain) -> str:
    if not terrain.is_sampled:
        return ""
    rows = terrain.problem.row_count
    return f"From a seeded sample of {len(terrain.sample):,} of {rows:,} rows."


def landscape_note(landscape: Landscape) -> str:
    """What must be known to read the picture rightly; empty if it is the whole truth."""
    parts = [] if landscape.has_minimum else ["Separated classes: J has no minimum."]
    if landscape.is_slice:
        through = "the minimum" if landscape.has_minimum else "a low point"
        parts.append(f"Slice through {through}, path projected.")
    return " ".join([*parts, sample_note(landscape.terrain)]).strip()
