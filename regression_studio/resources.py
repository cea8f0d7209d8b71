"""Finds the samples, lessons, icons and the manual."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def resource_path(*parts: str) -> Path:
    """A path under `resources`, which a wheel holds inside the package and a checkout beside it."""
    installed = _PACKAGE / "_resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def manual_folder() -> Path:
    """The manual's pages: among the resources of a wheel, and beside the package in a checkout."""
    installed = resource_path("docs")
    return installed if installed.is_dir() else _PACKAGE.parent / "docs"
