import pytest

from modeling.errors import SituateError
from modeling.files import coordinates, number


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("12,5", 12.5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u00a0234,5", 1234.5),
        ("1,234,567", 1234567),
        ("0,125", 0.125),
        ("−１２．５", -12.5),
        ("1.25E+01", 12.5),
        (" n/a ", None),
    ],
)
def test_numbers(written, value):
    assert number(written) == value


def test_one_separator_before_three_digits_is_thousands_only_in_a_count():
    assert number("1,234", whole=True) == number("1.234", whole=True) == 1234
    with pytest.raises(SituateError, match=r"could be 1234 or 1\.234"):
        number("1,234")


@pytest.mark.parametrize("written", ["about 12", "inf", "#DIV/0!", True, [1]])
def test_what_is_no_number(written):
    with pytest.raises(SituateError, match="is not a number"):
        number(written)


@pytest.mark.parametrize(
    "written", [(36.5, -7.125), ("36,5", "-7,125"), ("36.5 N", "7.125° W"), ("36°30′N", "7°7'30\"W")]
)
def test_coordinates(written):
    assert coordinates(*written) == pytest.approx((36.5, -7.125))


def test_no_coordinates():
    assert coordinates("", None) is None


@pytest.mark.parametrize(
    ("lat", "lon", "message"),
    [(-118.2, 34.1, "swapped"), ("7 W", "36 N", "swapped"), (95, 200, "not on Earth"), ("36.5", "", "only one")],
)
def test_wrong_coordinates(lat, lon, message):
    with pytest.raises(SituateError, match=message):
        coordinates(lat, lon)
