"""What the window shows before any file is opened."""

from regression_studio.data.samples.tables import load_sample
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study


def welcome_study() -> Study:
    """House prices, by descent at an α slow enough to watch."""
    return Study(load_sample("houses"), Settings(method="gd", alpha=0.1))
