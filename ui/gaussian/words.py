"""A density in words."""

from pgmstudio.analysis.plots.density import Density


def summary(density: Density, unit: str) -> str:
    if density.exact and not density.sd:
        return f"{density.mean_text(unit)}, for certain"
    return f"mean {density.mean_text(unit)}, standard deviation {density.sd_text(unit)}"
