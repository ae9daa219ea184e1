import pytest

from modeling.places.gazetteer import Gazetteer


@pytest.fixture(scope="session")
def gazetteer():
    return Gazetteer()


@pytest.fixture
def dump_line():
    def line(number, name, lat, lon, *, others="", feature="P\tPPL", country="SY", province="09", population=0):
        return (
            f"{number}\t{name}\t{name}\t{others}\t{lat}\t{lon}\t{feature}\t{country}\t\t{province}\t\t\t\t{population}"
            "\t\t0\tAsia/Damascus\t2020-01-01\n"
        )

    return line
