"""HTML from the templates in data/. Every value is escaped."""

from typing import Any


def render(template: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(loader=PackageLoader("ko_samrank", "data"), autoescape=True, undefined=StrictUndefined)
    environment.filters["points"] = lambda value, sign="": format(100 * value, f"{sign}.1f")
    page = environment.get_template(template).render(**values)
    return page.encode("utf-8", "replace").decode()  # a text may hold half of a surrogate pair
