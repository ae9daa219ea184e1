import sqlite3
import zipfile
from contextlib import closing

import pytest

from modeling.errors import SituateError
from modeling.places.gazetteer import Gazetteer
from modeling.places.importing import import_places, list_imports, remove_import


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "home" / "places?#%"


@pytest.fixture
def add(tmp_path, folder):
    def add(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return import_places(tmp_path / name, folder, **options)

    return add


def test_a_dump_adds_places_once_however_it_is_packed(add, folder, tmp_path, dump_line):
    dump = dump_line(90000001, "Qwarzab", 36.1, 37.2, others="Kwarzap") + dump_line(90000002, 'Al "X', 36, 37)
    imported, is_new = add("SY.txt", dump)
    assert (imported.name, imported.kind, imported.places, is_new) == ("SY.txt", "geonames", 2, True)
    with zipfile.ZipFile(tmp_path / "SY.zip", "w") as archive:
        archive.writestr("readme.txt", "Readme for GeoNames")
        archive.writestr("SY.txt", "\ufeff" + dump.replace("\n", "\r\n"))
    assert import_places(tmp_path / "SY.zip", folder) == (imported, False)
    assert list_imports(folder) == [imported]
    assert Gazetteer(folder).search("Kwarzap")[0].id == "geonames:90000001"


def test_an_import_corrects_a_built_in_place_until_it_is_removed(add, folder, gazetteer, dump_line):
    add("old.txt", dump_line(170063, "Halab", 36.1, 37.1))
    newer, _ = add("new.txt", dump_line(170063, "Halab", 36.3, 37.3))
    before, after = gazetteer.get("geonames:170063"), Gazetteer(folder).get("geonames:170063")
    assert after == before._replace(lat=36.3, lon=37.3)
    assert Gazetteer(folder).search("Aleppo").count(after) == 1
    version = Gazetteer(folder).version
    remove_import(folder, newer.id)
    assert Gazetteer(folder).get("geonames:170063").lat == 36.1
    assert Gazetteer(folder).version != version
    for unknown in (newer.id, "*", "../x"):
        with pytest.raises(SituateError, match="no import"):
            remove_import(folder, unknown)


def test_feature_codes_give_the_precision(add, folder, dump_line):
    codes = {"P\tPPLX": "neighbourhood", "S\tAIRP": "site", "H\tSTM": "region", "A\tADM3": "district"}
    add("SY.txt", "".join(dump_line(90000001 + n, "X", 36, 37, feature=code) for n, code in enumerate(codes)))
    assert [Gazetteer(folder).get(f"geonames:{90000001 + n}").precision for n in range(4)] == list(codes.values())


def test_a_table_gives_the_same_places_however_it_is_saved(add, folder):
    clean, _ = add("a.csv", "name,lat,lon,country,aliases,precision\nCamp Ségou,13.5,-6.25,ML,Zqamp; Zqump,site\n")
    saved = "Place;Latitude;Longitude;Country;Aliases;Precision\r\nCamp Ségou;13,5;-6,25;Mali;Zqamp|Zqump;Site\r\n"
    assert add("b.csv", saved, "cp1252") == (clean, False)
    place = Gazetteer(folder).search("zqump")[0]
    assert place[1:6] == ("Camp Ségou", 13.5, -6.25, "site", "ML")
    assert Gazetteer(folder).get(place.id) == place


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lat,lon\nA,1,2\nB,120,30\n", "line 3: .*swapped"),
        ("name,lat,lon\nA,1,2\nB,,\n", "line 3: the place has no coordinates"),
        ("name,lat,lon\n,1,2\n", "line 2: the place has no name"),
        ("name,lat,lon,country\nA,1,2,Narnia\n", "line 2: “Narnia” is not a country"),
        ("name,lat,lon,precision\nA,1,2,exact\n", "line 2: “exact” is not a precision"),
        ("name,lat,lon,population\nA,1,2,1e30\n", "line 2: no place has"),
        ("name,height\nA,1\n", "no column called “lat”"),
        ("name,lat,lon\n", "holds no places"),
        ("", "holds no places"),
    ],
)
def test_a_bad_table_names_its_line_and_changes_nothing(add, folder, text, message):
    with pytest.raises(SituateError, match=message):
        add("own.csv", text)
    assert list(folder.iterdir()) == []


def test_a_bad_dump_names_its_line_and_changes_nothing(add, folder, dump_line):
    good = dump_line(90000001, "A", 36, 37)
    for bad, message in [(good[:25], "19 tab-separated"), (dump_line(2, "B", 99, 200), "not on Earth")]:
        with pytest.raises(SituateError, match=f"SY.txt, line 2: .*{message}"):
            add("SY.txt", good + bad)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("step", ["Reading", "Indexing"])
def test_a_cancelled_import_leaves_nothing(add, folder, dump_line, step):
    class Cancelled(Exception):
        pass

    def progress(message, fraction=None):
        if message.startswith(step):
            raise Cancelled

    with pytest.raises(Cancelled):
        add("SY.txt", "".join(dump_line(n, f"Place {n}", 36, 37) for n in range(1, 12_000)), progress=progress)
    assert list(folder.iterdir()) == []


def test_a_later_format_and_damage_are_named_and_can_be_removed(add, folder):
    imported, _ = add("own.csv", "name,lat,lon\nA,1,2\n")
    (path,) = folder.iterdir()
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(SituateError, match="later version"):
        Gazetteer(folder)
    path.write_text("not a database" * 100)
    with pytest.raises(SituateError, match="damaged"):
        Gazetteer(folder)
    remove_import(folder, imported.id)
    assert list_imports(folder) == []


def test_a_real_country_dump(real_data, folder):
    assert import_places(real_data / "geonames" / "NL.txt", folder)[0].places == 22_852
    assert Gazetteer(folder).search("Amsterdam")[0].id == "geonames:2759794"
    assert "NL" in Gazetteer(folder).imported_countries
