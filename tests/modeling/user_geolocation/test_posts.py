import gzip
import json

import openpyxl
import pytest

from benchmarks.generated_users import write_user_info
from modeling.errors import SituateError
from modeling.user_geolocation.posts import PostsReport, read_unlocated, read_users
from modeling.user_geolocation.synthetic import sample_users
from modeling.user_geolocation.users import default_split

ANA = ("ana", ["Café at the lake", 'She said "hi"'], (41.88, -87.63))
BO = ("bo", ["Rodeo"], (29.76, -95.37))
USER_INFO = 'ana\t41.88\t-87.63\tCafé at the lake ||| She said "hi"\nbo\t29.76\t-95.37\tRodeo\n'
CHICAGO = pytest.approx((41.85, -87.65), abs=0.05)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="posts"):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def facts(users):
    return [(user.id, user.posts, user.home) for user in users]


@pytest.mark.parametrize(
    "content",
    [
        USER_INFO,
        gzip.compress(USER_INFO.encode()),
        USER_INFO.encode("utf-16"),
        USER_INFO.encode("cp1252"),
        "\ufeff\r\n" + USER_INFO.replace("\n", "\r\n\r\n"),
        "user\tlat\tlon\ttext\n" + USER_INFO,
        "User ID;Tweet;Latitude;Longitude\nana;Café at the lake;41,88;-87,63\nbo;Rodeo;29,76;-95,37\n"
        'ana;"She said ""hi""";41,88;-87,63',
        '"ana"\t41.88\t-87.63\t"Café at the lake ||| She said ""hi"""\n"bo"\t"29.76"\t"-95.37"\t"Rodeo"',
        [{"user": user, "posts": posts, "lat": lat, "lon": lon} for user, posts, (lat, lon) in (ANA, BO)],
        [
            {"author_id": user, "text": post, "home_lat": lat, "home_lon": lon}
            for user, posts, (lat, lon) in (ANA, BO)
            for post in posts
        ],
    ],
    ids=range(10),
)
def test_every_form_with_given_homes(saved, content):
    assert facts(read_users(saved(content))) == [ANA, BO]


def test_a_workbook_with_numbers_for_ids(tmp_path):
    book = openpyxl.Workbook()
    for row in (["user", "text", "lat", "lon", "split"], [12.0, 2024, 41.88, -87.63, "Validation"]):
        book.active.append(row)
    book.save(tmp_path / "posts.xlsx")
    (user,) = read_users(tmp_path / "posts.xlsx")
    assert (user.id, user.posts, user.split) == ("12", ["2024"], "dev")


def test_damaged_bytes_spoil_only_themselves(saved):
    (user,) = read_users(saved("ana\t41.88\t-87.63\tCafé ♥ ".encode() + b"\xe2\x99"))
    assert user.posts[0].startswith("Café ♥ â")


def test_splits_come_from_the_option_then_the_files_name(saved):
    path = saved(USER_INFO, "user_info.test")
    assert {user.split for user in read_users(path)} == {"test"}
    assert {user.split for user in read_users(path, split="train")} == {"train"}
    assert {user.split for user in read_users(saved(USER_INFO, "test.tsv"))} == {None}
    assert sum(default_split(str(number)) == "test" for number in range(5_000)) == pytest.approx(500, abs=60)


@pytest.mark.parametrize(
    ("header", "line"),
    [("", "{0}\t2010-03-02T05:19:50\tÜT: {1},{2}\t{1}\t{2}\thello\n"), ("user,lat,lon,text\n", "{0},{1},{2},hello\n")],
)
def test_a_home_is_the_city_of_most_geotags(saved, header, line):
    suburbs = [("ana", 41.85, -87.75), ("ana", 42.04, -87.69), ("ana", 41.88, -87.63)]
    rows = [("ana", 29.76, -95.37)] * 4 + [("bo", 29.76, -95.37)] * 9 + suburbs * 2
    path, report = saved(header + "".join(line.format(*row) for row in rows)), PostsReport()
    assert facts(read_users(path, report=report)) == [("ana", ["hello"] * 10, CHICAGO)]
    assert report == PostsReport(users=1, posts=10, homes_from_geotags=1, without_home=1)
    assert [user.id for user in read_users(path, min_geotags=9)] == ["ana", "bo"]
    assert [len(user.geotags) for user in read_users(path, split="reference")] == [10, 9]


def test_twitter_1_1(saved):
    common = {"user": {"id": 7, "id_str": "7", "screen_name": "Ana"}, "text": "a &amp; b", "geo": None}
    box = [[[-87.9, 41.6], [-87.9, 42.0], [-87.5, 42.0], [-87.5, 41.6]]]
    tweets = [
        {"delete": {"status": {"id": 1}}},
        *[common | {"id": 1, "coordinates": {"type": "Point", "coordinates": [-87.63, 41.88]}}] * 2,
        common | {"id": 2, "geo": {"coordinates": [41.9, -87.6]}, "extended_tweet": {"full_text": "all of it"}},
        common | {"id": 3, "place": {"bounding_box": {"coordinates": box}}},
        common | {"id": 4, "place": {"bounding_box": {"coordinates": [[[-91, 37], [-87, 42]]]}}},
    ]
    (user,) = read_users(saved(tweets), min_geotags=3)
    assert (user.id, user.handle, user.home) == ("7", "Ana", CHICAGO)
    assert user.posts == ["a & b", "all of it", "a & b", "a & b"]
    assert user.geotags == [(41.88, -87.63), (41.9, -87.6), pytest.approx((41.8, -87.7)), None]


def test_twitter_2(saved):
    place = {"id": "p", "geo": {"bbox": [-87.9, 41.6, -87.5, 42.0]}}
    includes = {"users": [{"id": "7", "username": "Ana"}], "places": [place]}
    common = {"author_id": "7", "text": "hi"}
    pages = [
        {"data": [common | {"id": "1", "geo": {"place_id": "p"}}, common | {"id": "2"}], "includes": includes},
        {"data": common | {"id": "3", "geo": {"coordinates": {"coordinates": [-87.63, 41.88]}}}},
        common | {"id": "4", "geo": {"place_id": "p", **place}, "note_tweet": {"text": "long"}},
        {"meta": {"result_count": 0}},
    ]
    (user,) = read_users(saved(pages), min_geotags=3)
    assert (user.id, user.handle, user.posts, user.home) == ("7", "Ana", ["hi", "hi", "hi", "long"], CHICAGO)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (USER_INFO + "cy\t-122.33\t47.61\thi", "line 3: .*swapped"),
        (USER_INFO + "cy\t-74.0\t40.71\thi", "line 3: .*swapped"),
        ("user,text,lat,lon\nana,hi,13.4,52.52", "line 2: .*swapped"),
        (USER_INFO + "cy\t410\t-870\thi", "line 3: .*not on Earth"),
        (USER_INFO + "cy\t41\t\thi", "line 3: only one"),
        (USER_INFO + "cy hi", "line 3: a line needs 4 parts"),
        (USER_INFO + "bo\t41.88\t-87.63\thi", "line 3: bo was given another home"),
        ("user,text,lat,lon\n,hi,41,-87", "line 2: the user is missing"),
        ("user,text,split\nana,hi,train\nana,ho,test", "line 3: ana is in both train and test"),
        ("user,text,split\nana,hi,later", "line 2: “later” is not a split"),
        ("name\ta\tb\twords\nana\t41\t-87\thi", "no column called “user”"),
        ("user,text\nana,hi", "No user in posts has both posts and a home"),
        ("user,text,lat,lon\nana,hi,0,0", "No user in posts has both posts and a home"),
        ([{"author_id": "7", "text": "hi"}, {"author_id": "7"}], "line 2: this is not a tweet"),
        ([{"user": "ana", "posts": [{"a": 1}]}], "line 1: the text must be"),
        ("", "holds no posts"),
    ],
)
def test_a_bad_file_is_refused_before_its_first_user(saved, content, message):
    with pytest.raises(SituateError, match=message):
        next(read_users(saved(content)))


def test_remote_homes_are_not_taken_for_swapped(saved):
    assert len(list(read_users(saved("svalbard\t78.22\t15.63\thi\nnome\t64.5\t-165.4\thi")))) == 2


@pytest.mark.parametrize(
    "content",
    [
        "user,text\nana,hi",
        [{"author_id": "ana", "content": "hi"}],
        "ana\t\t\thi",
        "ana\t999\t-1\thi",
        "ana\t?\tunknown\thi |||",
        "user,text,lat,split\nana,hi,north,later",
    ],
)
def test_locating_neither_needs_nor_reads_coordinates(saved, content):
    assert facts(read_unlocated(saved(content))) == [("ana", ["hi"], None)]


def test_a_user_without_posts_is_still_located(saved):
    assert facts(read_unlocated(saved("user,text\nana,\nbo,hi\ncy,"))) == [
        ("ana", [], None),
        ("bo", ["hi"], None),
        ("cy", [], None),
    ]


def test_synthetic_users_survive_a_file(tmp_path):
    write_user_info(sample_users(50), tmp_path / "users.gz")
    assert list(read_users(tmp_path / "users.gz")) == list(sample_users(50))
