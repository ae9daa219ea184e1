import re
import tracemalloc
from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.places import names_given
from modeling.errors import SituateError
from modeling.places import candidates
from modeling.places.gazetteer import Gazetteer
from modeling.places.importing import import_places
from modeling.places.place import most_specific
from modeling.places.resolver import Resolver


@pytest.fixture(scope="module")
def resolver(gazetteer):
    return Resolver(gazetteer)


def resolve(resolver, marked):
    """Square brackets mark the names."""
    text, spans = "", []
    for position, piece in enumerate(re.split(r"[\[\]]", marked)):
        if position % 2:
            spans.append((len(text), len(text) + len(piece)))
        text += piece
    return resolver.resolve(text, spans)


def where(resolver, marked):
    return [
        result and f"{result.place.precision} {result.place.country} {result.place.province}".strip()
        for result in resolve(resolver, marked)
    ]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Floods hit [Chad]", ["country TD"]),
        ("Fire in [Paris], TX", ["town US TX"]),
        ("Fire in [Paris, TX]", ["town US TX"]),
        ("Fire in [Paris TX]", ["town US TX"]),
        ("Fire in [Paris], [TX]", ["town US TX", "province US TX"]),
        ("Fire in [Paris]", ["town FR 11"]),
        ("fire in [paris]", ["town FR 11"]),
        ("Troops left [Zzyrtaq] for [Mosul]", [None, "town IQ 15"]),
        ("🔥🇸🇾 Jets hit [Idlib]", ["town SY 12"]),
        ("Update:\r\n\r\nRebels took [Gao]", ["town ML 09"]),
        ("[Ta`izz], [Port  Sudan] and [Segou]", ["town YE 25", "town SD 36", "town ML 05"]),
        ("From [Paris], Texas to [Paris], France", ["town US TX", "town FR 11"]),
        ("[Paris] is quiet. Storms hit [Paris], Tenn.", ["town US TN", "town US TN"]),
        ("[Portland], Me. and [Portland], Ore.", ["town US ME", "town US OR"]),
        ("[Orange County], Calif.", ["district US CA"]),
        ("[China], [Japan] and [Mexico]", ["country CN", "country JP", "country MX"]),
        ("[Russia] invaded [Georgia]", ["country RU", "country GE"]),
        ("[Atlanta], [Georgia]", ["town US GA", "province US GA"]),
        ("Clashes in [Tripoli]", ["town LY 77"]),
        ("Clashes in the Lebanese city of [Tripoli]", ["town LB 09"]),
        ("Lebanese troops came from Beirut. Clashes shook [Tripoli].", ["town LB 09"]),
        ("Rebels took [the Aleppo town of Manbij]", ["town SY 09"]),
        ("Raids on [Idlib] province and [northern Homs countryside]", ["province SY 12", "province SY 11"]),
        ("Raids on [eastern Aleppo] and [a village near Homs]", ["town SY 09", "town SY 11"]),
        ("[Zzyrtaq neighbourhood, Aleppo]", ["town SY 09"]),
        ("[Deir Ezzor] or [Dayr az Zawr] or [Deir al-Zour]", ["town SY 07"] * 3),
        ("[U.S.], [UK] and [Syrians]", ["country US", "country GB", "country SY"]),
        ("Jets bombed Aleppo. In [Aleppo], [Zzyrtaq Hospital] burned.", ["town SY 09"] * 2),
        ("Obama spoke at the [Zzyrtaq Palace] about the siege in [Aleppo].", [None, "town SY 09"]),
        ("Obama spoke at the [White House] about the siege in [Aleppo].", ["town US DC", "town SY 09"]),
        ("Fighting spread in [Kivu], [Puntland] and [Yorkshire].", ["region CD", "region SO", "region GB"]),
        ("[Kazakh] and [Uzbek] officials met.", ["country KZ", "country UZ"]),
        ("A crash closed Main Street in [Trinidad], Colo.", ["town US CO"]),
        ("Troops left [Zzyrtaq Station] for [Mosul].", [None, "town IQ 15"]),
        ("Fire in [Paris] TX", ["town US TX"]),
        ("Fire in [Paris], Tx today", ["town US TX"]),
        ("fire in [paris], tx", ["town US TX"]),
        ("They live in [Paris] in May", ["town FR 11"]),
        ("[حلب]", ["town SY 09"]),
    ],
)
def test_names_are_read_in_their_context(resolver, marked, expected):
    assert where(resolver, marked) == expected


@pytest.mark.parametrize(
    "name",
    ["Springfield", "Zzyrtaq, Aleppo", "Zzyrtaq, Iraq", "the village", "home", "there", "Market", "Baghdad Street",
     "{{ 6*7 }}", "</script>", "D:\\2019", "'; DROP TABLE places; --", " ", "a" * 5000, "\ud800"],
)  # fmt: skip
def test_what_cannot_be_known_is_unresolved(resolver, name):
    assert resolver.resolve(name, [(0, len(name))]) == [None]


def test_marked_context_picks_between_namesakes(resolver):
    text = "Springfield; Chicopee; Holyoke"
    assert resolver.resolve(text, [(0, 11)]) == [None]
    (result,) = resolver.resolve(text, [(0, 11)], context=[(13, 21), (23, 30)])
    assert result.place.province == "MA"


def test_focus_countries_win_but_do_not_hide_the_world(gazetteer):
    assert where(Resolver(gazetteer, ["Lebanon"]), "Clashes in [Tripoli]") == ["town LB 09"]
    assert where(Resolver(gazetteer, ["pk"]), "Floods in [Hyderabad]") == ["town PK 05"]
    assert where(Resolver(gazetteer, ["SY"]), "Talks in [Moscow] and [Jordan]") == ["town RU 48", "country JO"]
    with pytest.raises(SituateError, match="“XX” is not a country"):
        Resolver(gazetteer, ["XX"])


def test_imported_villages_are_found_under_other_spellings(tmp_path, dump_line):
    (tmp_path / "SY.txt").write_text(dump_line(90000001, "Bizaah", 36.38, 37.57))
    import_places(tmp_path / "SY.txt", tmp_path / "places")
    for countries, text in [(["SY"], "[Bza'a]"), ([], "Rebels in Al-Bab took [Bza'a]")]:
        (result,) = resolve(Resolver(Gazetteer(tmp_path / "places"), countries), text)
        assert result.place.id == "geonames:90000001"


def test_a_users_own_place_beats_its_namesakes(tmp_path):
    (tmp_path / "own.csv").write_text("name,lat,lon\nSpringfield,1.5,2.5\n")
    import_places(tmp_path / "own.csv", tmp_path / "places")
    for countries in ([], ["SY"]):
        (result,) = resolve(Resolver(Gazetteer(tmp_path / "places"), countries), "Floods in [Springfield]")
        assert (result.place.lat, result.place.lon) == (1.5, 2.5)


@pytest.mark.parametrize(
    ("marked", "kept"),
    [
        ("the [Aleppo] town of [Manbij]", [1]),
        ("in [Manbij], [Aleppo]", [0]),
        ("in [Manbij], [Aleppo] and [Homs]", [0, 1, 2]),
        ("[Tadif] and [Al-Bab] in [Syria]", [0, 1]),
        ("[Zzyrtaq], [Mosul], [Iraq] and [Mosul]", [0, 1]),
        ("[Chicago] in [Cook County], [Illinois]", [0]),
        ("[Sadr City] of [Baghdad] in the [Middle East]", [0]),
    ],
)
def test_the_most_specific_places_are_kept(resolver, marked, kept):
    assert most_specific([result and result.place for result in resolve(resolver, marked)]) == kept


_WORDS = st.sampled_from(["Paris", "TX", ",", "of", "town", "Aleppo", "(", "'s", "al-", "in", "St.", "County", "\n"])


@given(
    st.lists(_WORDS | st.text(max_size=4), max_size=12).map(" ".join),
    st.lists(st.tuples(st.integers(-2, 60), st.integers(-2, 60)), max_size=5),
)
def test_any_spans_get_an_answer_each_whatever_their_order(resolver, text, spans):
    results = resolver.resolve(text, spans)
    assert len(results) == len(spans)
    assert all(result is None or 0.5 <= result.confidence <= 1 for result in results)
    assert resolver.resolve(text, spans[::-1]) == results[::-1]


def test_memory_is_bounded_for_a_document_of_many_names(gazetteer, monkeypatch):
    monkeypatch.setattr(candidates, "_REMEMBERED", 50)
    names = islice(map("".join, product(["San ", "New ", "El "], "BCDFGHLMNPRST", "aeiou", "lnrs", "aeo")), 300)
    resolver, marked = Resolver(gazetteer), "; ".join(f"[{name}]" for name in [*names, "Mosul"])
    tracemalloc.start()
    results = where(resolver, marked)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert results[-1] == "town IQ 15"
    assert peak < 30e6


@pytest.mark.parametrize("corpus", ["LGL", "GeoWebNews"])
def test_accuracy_on_real_news(real_data, gazetteer, corpus):
    assert names_given(corpus, Resolver(gazetteer, min_confidence=0), "development")["right"] >= 78


def test_accuracy_on_syrian_incidents(real_data, tmp_path):
    import_places(real_data / "syria" / "SY.txt", tmp_path)
    figures = names_given("Syria", Resolver(Gazetteer(tmp_path), ["SY"], min_confidence=0), "development")
    assert figures["right"] >= 70
    assert figures["answers_right"] >= 88
