"""Fills in the templates under `resources/templates`."""

from typing import Any

from regression_studio.resources import resource_path
from regression_studio.text.letters import in_numpy


def render(name: str, **values: Any) -> str:
    """Values are escaped in an HTML template. In any other, pass user text through `literal`."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource_path("templates")),
        autoescape=jinja2.select_autoescape(["html.j2"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["literal"] = repr
    environment.filters["lettered"] = in_numpy
    environment.filters["template"] = environment.from_string
    return environment.get_template(name).render(values)
