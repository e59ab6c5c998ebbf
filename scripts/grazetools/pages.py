"""HTML from the templates beside this file, in which users' text stays text."""

from pathlib import Path
from typing import Any, Callable

import jinja2


def render_page(template: str, filters: dict[str, Callable[..., str]], **values: Any) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= filters
    return str(templates.get_template(template).render(values)).encode()
