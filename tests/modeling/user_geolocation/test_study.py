import json
import math
from collections import Counter
from dataclasses import replace

import pytest

from modeling.entities.labels import TYPES, Entity
from modeling.errors import SituateError
from modeling.user_geolocation.baselines import CommonPlace
from modeling.user_geolocation.cities import cities_near
from modeling.user_geolocation.entity_places import EntityPlaces
from modeling.user_geolocation.entity_types import spread
from modeling.user_geolocation.privacy import MASK, MAX_CHARACTERS, MAX_NAMES, reveal
from modeling.user_geolocation.published import PUBLISHED
from modeling.user_geolocation.study import only_entities, place_adder, study, without_entities
from modeling.user_geolocation.users import Point, User

PARIS, LAS_VEGAS = Point(48.86, 2.35), Point(36.17, -115.14)
TOWER = User("me", ["Me, my friend and the Eiffel tower"], PARIS, entities=[[Entity(22, 34, "FACILITY")]])


@pytest.fixture(scope="module")
def tables(train, held_out):
    return json.loads(json.dumps(study(train, held_out), allow_nan=False))


def added(places, user, kinds=TYPES, **options):
    return sorted(Counter(" ".join(place_adder(places, kinds)(user, **options)[1:]).split()).values())


def test_table1_counts_users(tables, train):
    shares = {row["type"]: row["share"] for row in tables["table1"]}
    assert shares["PERSON"] == sum("Marie Curie" in "".join(user.posts) for user in train) / len(train)
    assert shares["MOVIE"] == 0 and "OTHER" not in shares and shares["All"] == max(shares.values())


def test_table2_finds_the_local_types(tables):
    assert set(tables["top_types"]) == {"GEO-LOC", "SPORT-TEAM", "FACILITY"}
    rows = {row["type"]: row for row in tables["table2"]}
    assert rows["GEO-LOC"]["stability"] > rows["PERSON"]["stability"]
    assert rows["PERSON"]["pairwise_km"] == pytest.approx(rows["All homes"]["pairwise_km"], rel=0.2)
    assert rows["MOVIE"]["mean_rank"] is None


def test_the_explorer_says_where_an_entity_is_said(tables):
    owls = next(row for row in tables["entities"] if row["name"] == "lakeshore owls")
    assert owls["places"][0]["city"] == "Chicago"
    assert min(row["users"] for row in tables["entities"]) >= 5


def test_figure1_counts_users_without_a_vote_as_wrong(tables):
    curves = {curve["type"]: curve for curve in tables["figure1"]["curves"]}
    near = tables["figure1"]["km"].index(161)
    assert curves["GEO-LOC"]["accuracy"][near] > 3 * curves["PERSON"]["accuracy"][near]
    assert curves["GEO-LOC"]["accuracy"][-1] == curves["GEO-LOC"]["answered"] / 100 < 1
    assert curves["Most common place"]["accuracy"][near] == tables["table4"][0]["acc161"]


def test_table4_has_the_papers_rows_and_the_most_common_place(tables):
    rows = {row["method"]: row for row in tables["table4"]}
    assert list(rows) == ["Most common place", *(row["method"] for row in PUBLISHED["table4"][:5])]
    assert rows["Baseline without NE"]["gain"]["intervals"]["acc161"][1] < 0


def test_users_without_entities_or_test_users_give_empty_rows(train):
    tables = study([replace(user, entities=()) for user in train[:30]], [])
    assert tables["top_types"] == tables["entities"] == tables["figure1"]["curves"] == []
    assert {row["acc161"] for row in tables["table4"]} == {None}


def test_spread_of_the_papers_example():
    pittsburgh, san_francisco = cities_near([(40.44, -80.0), (37.77, -122.42)])
    measured = spread(Counter({pittsburgh: 4, san_francisco: 1}))
    assert measured["city_entropy"] == pytest.approx(-0.8 * math.log(0.8) - 0.2 * math.log(0.2))
    assert measured["country_entropy"] == 0
    assert measured["pairwise_km"] == pytest.approx(3_635 * 4 / 10, rel=0.01)


def test_the_rewrites_of_the_papers_table3():
    assert only_entities(TOWER) == ["_eiffel_tower"]
    assert without_entities(TOWER) == [f"Me, my friend and the {MASK}"]
    tourist = User(
        "other", TOWER.posts * 7, geotags=[PARIS] * 4 + [LAS_VEGAS] * 2 + [None], entities=TOWER.entities * 7
    )
    places = EntityPlaces.from_reference([tourist, TOWER], excluded={TOWER.id})
    assert added(places, TOWER, in_training=True) == [2, 4]
    assert added(places, TOWER, kinds=["PERSON"]) == []


def test_a_training_users_own_home_never_reaches_their_features():
    others = [replace(TOWER, id=f"other{number}", home=LAS_VEGAS) for number in range(20)]
    places = EntityPlaces.from_homes([TOWER, *others])
    assert len(added(places, TOWER, in_training=True)) == 1
    assert added(places, replace(TOWER, id="a test user")) == [1, 20]


def test_the_names_that_give_a_place_away(locator, tag):
    posts = ["🔥 Go for the Bayou Herons, Marie Curie!", "Houston at last", "love houston"]
    found = json.loads(json.dumps(reveal(locator, tag(User("pasted", posts)))))
    assert {name["name"] for name in found["names"]} == {"bayou herons", "houston"}
    assert {posts[post][start:end] for name in found["names"] for post, start, end in name["spans"]} == {
        "Bayou Herons",
        "Houston",
        "houston",
    }
    assert found["masked_posts"] == [f"🔥 Go for the {MASK}, Marie Curie!", f"{MASK} at last", f"love {MASK}"]
    assert found["prediction"]["lat"] == pytest.approx(29.76, abs=0.3)
    assert found["masked_prediction"]["confidence"] < 0.3 < 0.7 < found["prediction"]["confidence"]


def test_untagged_posts_give_away_place_names_and_mentions(locator, train):
    assert reveal(locator, User("", ["back in Sugar Land"]))["masked_posts"] == [f"back in {MASK}"]
    assert [name["type"] for name in reveal(locator, User("", [f"hi @{train[0].id}"]))["names"]] == ["MENTION"]


def test_a_model_that_reads_nothing_is_told_nothing(train):
    assert reveal(CommonPlace.fit(train), User("", ["#Houston"]))["names"] == []


@pytest.mark.parametrize("posts", [["x" * (MAX_CHARACTERS + 1)], [f"#tag{number}" for number in range(MAX_NAMES + 1)]])
def test_too_much_pasted_text_is_refused(locator, posts):
    with pytest.raises(SituateError, match="limit"):
        reveal(locator, User("", posts))
