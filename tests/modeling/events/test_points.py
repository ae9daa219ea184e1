import pytest

from modeling.events.points import read_points


@pytest.mark.parametrize(
    ("row", "weight"), [("36,2;37,1;1.200", 1200), ("36,2;37,1;1,200", 1.2), ("36.2;37.1;1.200", 1.2)]
)
def test_the_coordinates_show_what_a_weights_separator_means(tmp_path, row, weight):
    (tmp_path / "a.csv").write_text(f"date;lat;lon;deaths\n2016-03-25;{row}\n")
    assert list(read_points(tmp_path / "a.csv").weights["deaths"]) == [weight]
