from typing import Any

from django import template

register = template.Library()
WIDTH, HEIGHT = 300, 80
TITLES = {"loss": "Training loss", "dev_f1": "F1 on development data"}


@register.inclusion_tag("jobs/curves.html")
def curves(points: list[dict[str, float]]) -> dict[str, Any]:
    """A small line for each quantity that a job reports. It is redrawn every second, too often for matplotlib."""
    drawn = []
    for name in dict.fromkeys(name for point in points for name in point if name != "epoch"):
        values = [point[name] for point in points if name in point]
        low, high = min(values), max(values)
        step, scale = WIDTH / max(len(values) - 1, 1), HEIGHT / (high - low or 1)
        line = [f"{number * step:.1f},{HEIGHT - (value - low) * scale:.1f}" for number, value in enumerate(values)]
        title = TITLES.get(name, name.replace("_", " ").capitalize())
        drawn.append({"title": title, "line": " ".join([line[0], *line]), "first": values[0], "last": values[-1]})
    return {"curves": drawn}
