import pytest

from pgmstudio.ui.charts.plot import Plot


@pytest.mark.parametrize(
    ("values", "spacing", "texts"),
    [
        ([-1420500.0, -1420000.0], 500, ["-1,420,500", "-1,420,000"]),
        ([-1e-17, 0.025, 0.1 + 0.2, 10.0], 0.025, ["0", "0.025", "0.3", "10"]),
    ],
)
def test_axes_write_numbers_in_full(qtbot, values, spacing, texts):
    qtbot.addWidget(plot := Plot("Chart", "A chart"))
    assert plot.item.getAxis("left").tickStrings(values, 1, spacing) == texts
