import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.generated_users import timing_users
from modeling.distance import kilometres
from modeling.errors import SituateError
from modeling.user_geolocation.baselines import CommonPlace, Reference
from modeling.user_geolocation.evaluation import outcomes, summary
from modeling.user_geolocation.geolocator import GeolocatorSettings
from modeling.user_geolocation.locator import Locator
from modeling.user_geolocation.models import MODELS, load_model
from modeling.user_geolocation.posts import read_users
from modeling.user_geolocation.regions import MIN_REGION_USERS, Regions
from modeling.user_geolocation.synthetic import sample_users
from modeling.user_geolocation.users import Point, User

CHICAGO, HOUSTON = Point(41.88, -87.63), Point(29.76, -95.37)


@pytest.fixture(scope="module", params=MODELS)
def model(request, train, locator):
    return locator if request.param == "locator" else MODELS[request.param].fit(iter(train))


def km_from(place, model, user):
    (answer,) = model.predict([user])
    return kilometres(answer.lat, answer.lon, *place)


def accuracy(model, users):
    return np.mean([outcome.km <= 161 for outcome in outcomes(model, users)])


def test_text_beats_the_most_common_place(train, held_out, locator):
    assert accuracy(CommonPlace.fit(train), held_out) < 0.2
    assert 0.4 < accuracy(Reference.fit(train), held_out) < accuracy(locator, held_out)


def test_every_user_gets_a_distribution_and_a_regions_centre(model, held_out):
    odd = [User("empty", []), User("", [""]), User("signs", ["🔥", "\0 ||| \ud83d"])]
    for answer in model.predict([*held_out, *odd]):
        assert answer.distribution.sum() == pytest.approx(1, abs=1e-4)
        assert 0 <= answer.confidence <= 1
        assert [answer.lat, answer.lon] == model.regions.centres[answer.region].tolist()
    assert list(model.predict([])) == []


def test_a_prediction_depends_on_neither_homes_nor_other_users(model, held_out):
    together = list(model.predict(held_out))
    for user, expected in zip(held_out[:5], together, strict=False):
        (alone,) = model.predict([replace(user, home=None)])
        np.testing.assert_allclose(alone.distribution, expected.distribution, atol=1e-5)


def test_a_saved_model_answers_the_same_and_holds_no_posts_or_ids(model, train, held_out, tmp_path):
    model.save(tmp_path)
    assert list(outcomes(load_model(tmp_path), held_out)) == list(outcomes(model, held_out))
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir()).lower()
    assert b"synthetic_" not in stored
    assert not any(post.lower().encode() in stored for user in train[:5] for post in user.posts)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:500], lambda data: data[:999] + data[1001:]])
def test_a_damaged_model_is_refused(locator, tmp_path, damage):
    locator.save(tmp_path)
    arrays = tmp_path / "arrays.npz"
    arrays.write_bytes(damage(arrays.read_bytes()))
    with pytest.raises(SituateError, match="damaged"):
        load_model(tmp_path)


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("count", [0, 9])
def test_too_few_users_are_refused(kind, count, train):
    with pytest.raises(SituateError, match=f"at least 10 users with known homes, and there are {count}"):
        MODELS[kind].fit(train[:count])


@pytest.mark.parametrize("kind", MODELS)
def test_users_who_all_share_one_home(kind):
    model = MODELS[kind].fit([User(str(number), ["hello there"], CHICAGO) for number in range(10)])
    assert km_from(CHICAGO, model, User("new", ["hello"])) < 10


@pytest.mark.parametrize("kind", ["reference", "locator"])
def test_two_regions(kind):
    users = [User(str(n), [("lake", "bayou")[n % 2]], (CHICAGO, HOUSTON)[n % 2]) for n in range(12)]
    model = MODELS[kind].fit(users)
    assert km_from(CHICAGO, model, User("a", ["lake"])) < 10
    assert km_from(HOUSTON, model, User("b", ["bayou"])) < 10


def test_users_at_sea_who_share_no_word():
    users = [User(str(number), [f"word{number}"], Point(-50, -130 + number)) for number in range(10)]
    assert km_from((-50, -125), Locator.fit(users), User("new", ["anything"])) < 500


def test_the_gazetteer_places_a_name_that_no_training_user_wrote(locator):
    assert km_from(HOUSTON, locator, User("new", ["Driving from Sugar Land to Galveston"])) < 161


def test_mentions_count_in_both_directions_and_can_be_switched_off(train):
    users = [
        replace(user, posts=[*user.posts, "@Newcomer"]) if kilometres(*user.home, *HOUSTON) < 50 else user
        for user in train
    ]
    local = next(user for user in train if kilometres(*user.home, *CHICAGO) < 50)
    mentioned, mentioning = User("77", ["hi"], handle="newcomer"), User("78", [f"hi @{local.id}"])
    model = Locator.fit(users)
    assert km_from(HOUSTON, model, mentioned) < 161
    assert km_from(CHICAGO, model, mentioning) < 161
    first, second = Locator.fit(users, GeolocatorSettings(mentions=False)).predict([mentioned, mentioning])
    np.testing.assert_allclose(first.distribution, second.distribution)


def test_confidence_is_calibrated_and_low_when_text_says_nothing(train, locator, tag):
    fresh = [
        tag(replace(user, id=f"new{user.id}", posts=[post for post in user.posts if "@" not in post]))
        for user in sample_users(600, seed=1)
    ]
    results = list(outcomes(locator, fresh))
    assert np.mean([each.confidence for each in results]) == pytest.approx(accuracy(locator, fresh), abs=0.08)
    homes = np.random.default_rng(0).permutation([user.home for user in train])
    shuffled = Locator.fit([replace(user, home=Point(*home)) for user, home in zip(train, homes, strict=True)])
    assert np.mean([answer.confidence for answer in shuffled.predict(fresh)]) < 0.2


def test_training_is_repeatable_and_its_progress_only_rises(train, held_out, locator):
    fractions = []
    again = Locator.fit(train, progress=lambda message, fraction=None: fractions.append(fraction))
    assert list(outcomes(again, held_out)) == list(outcomes(locator, held_out))
    known = [round(fraction, 6) for fraction in fractions if fraction is not None]
    assert known == sorted(known) and 0.9 < known[-1] <= 1


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-18, 18)), min_size=10, max_size=80), st.integers(6, 20))
def test_regions_hold_their_own_users(cells, most):
    homes = np.array(cells) * 10.0
    regions, labels = Regions.divide(homes, most)
    assert regions.containing(homes).tolist() == labels.tolist()
    assert regions.sizes.sum() == len(homes) and regions.sizes.min() >= MIN_REGION_USERS


def test_timing_users_have_the_shape_of_world():
    users = list(timing_users(2_000))
    assert len({user.id for user in users}) == 2_000
    assert sum(len(user.posts) for user in users) / 2_000 == pytest.approx(12 / 1.4, rel=0.03)


def test_nothing_that_the_web_process_needs_imports_torch():
    modules = [f"user_geolocation.{name}" for name in ("models", "posts", "study", "synthetic")]
    modules += ["entities.conll", "entities.scoring", "entities.settings"]
    code = f"import sys, modeling.{', modeling.'.join(modules)}; print({{'torch', 'spacy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_geotext(real_data):
    users = list(read_users(real_data / "geotext"))
    train, test = ([user for user in users if user.split == split] for split in ("train", "test"))
    assert (len(train), len(test)) == (2_254, 941)
    assert round(accuracy(CommonPlace.fit(train), test), 3) == 0.329
    scores = summary(list(outcomes(Locator.fit(train), test)))
    assert scores["acc161"] >= 0.47 and scores["median_km"] <= 328
