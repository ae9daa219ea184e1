import csv
import io
import json
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from benchmarks.generated_users import write_user_info
from modeling.user_geolocation.synthetic import sample_users
from modeling.user_geolocation.users import Point, User
from webapp.jobs import control
from webapp.training.runs import start_training
from webapp.user_geolocation import study, tagging
from webapp.user_geolocation.importing import add_synthetic_users, store_users
from webapp.user_geolocation.people import SplitUsers

PAGES = "/projects/test/users/"
CHICAGO = Point(41.88, -87.63)


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture
def users_file(tmp_path):
    write_user_info(sample_users(150), tmp_path / "users.gz")
    return tmp_path / "users.gz"


def test_commands_import_train_and_locate(project, users_file, tmp_path):
    assert "Added 150 users" in command("import_posts", "Test", users_file)
    assert "Added 0 users and 0 posts" in command("import_posts", "Test", users_file)
    scores = json.loads(command("train", "Test", "locator", "--json"))["scores"]
    assert scores["acc161"] > scores["common_place"]["acc161"]
    (tmp_path / "new.csv").write_text("user,text,lat,lon\nu1,Stuck in traffic in Seattle again,999,0\n")
    answer = json.loads(command("locate", "Test", tmp_path / "new.csv"))
    assert (answer["user"], round(answer["lat"]), round(answer["lon"])) == ("u1", 48, -122)


def test_a_bad_file_names_its_line_and_changes_nothing(project, tmp_path):
    add_synthetic_users(project)
    (tmp_path / "bad.tsv").write_text("a\t41.88\t-87.63\thello ||| there\nb\t141.88\t-187.63\thello ||| you\n")
    with pytest.raises(CommandError, match="line 2"):
        command("import_posts", "Test", tmp_path / "bad.tsv")
    assert project.posters.filter(is_synthetic=False).count() == 0 < project.posters.count()


def test_real_users_replace_synthetic_ones_and_never_change_split(project, tmp_path):
    add_synthetic_users(project)
    (tmp_path / "one.tsv").write_text("a\t41.88\t-87.63\thello ||| there\n")
    command("import_posts", "Test", tmp_path / "one.tsv", "--split", "train")
    assert "in another split: 1" in command("import_posts", "Test", tmp_path / "one.tsv", "--split", "test")
    assert list(project.posters.values_list("key", "split")) == [("a", "train")]


def test_users_without_a_split_are_tested_only_while_there_is_no_test_split(project):
    store_users(project, sample_users(100))
    train, test = ({user.id for user in SplitUsers(project, name)} for name in ("train", "test"))
    assert (len(train | test), train & test, bool(test)) == (100, set(), True)
    store_users(project, [User("given", ["hi"], CHICAGO, "test")])
    assert [user.id for user in SplitUsers(project, "test")] == ["given"]
    assert len(list(SplitUsers(project, "train"))) == 100


def test_a_retrained_locator_is_compared_on_users_that_neither_learned_from(project, run_jobs):
    users = [replace(user, split="train") for user in sample_users(300)]
    for batch in (users[:30], users[30:]):
        store_users(project, batch)
        start_training(project, "locator")
        run_jobs()
    newest = project.versions.first()
    assert (newest.number, newest.is_live) == (2, True)
    assert "development users that neither trained on" in newest.verdict


def test_each_post_is_tagged_once(project, run_jobs, monkeypatch):
    def tag_pending():
        parts = list(tagging.parts(project, tagging.STAND_IN))
        jobs = [control.start(project, "Tag", "study_entities_part", **part) for part in parts]
        run_jobs()
        return [project.jobs.get(pk=job.pk).result["posts"] for job in jobs]

    monkeypatch.setattr(tagging, "POSTS_PER_PART", 2)
    store_users(project, [User(key, ["I live in Chicago", "so tired"], CHICAGO) for key in "ab"])
    assert tag_pending() == [2, 2]
    store_users(project, [User("a", ["so tired", "Flying to Boston today"], CHICAGO)])
    assert (tag_pending(), tag_pending()) == ([1], [])
    assert list(next(iter(SplitUsers(project, "train"))).names()) == [("GEO-LOC", "chicago"), ("GEO-LOC", "boston")]


def test_pages_show_scores_maps_and_the_study(lead, client_of, run_jobs, users_file):
    client = client_of(lead)
    client.post(f"{PAGES}posts/", {"file": SimpleUploadedFile("u.gz", users_file.read_bytes()), "min_geotags": 10})
    run_jobs()
    for kind in ("reference", "locator"):
        client.post("/projects/test/models/retrain/", {"kind": kind})
    study.start(lead.project)
    assert run_jobs().state == "done"
    table = b"".join(client.get(PAGES, {"download": "user-geolocation.csv"})).decode("utf-8-sig")
    models = [row["Model"].partition(" (")[0] for row in csv.DictReader(io.StringIO(table))]
    assert models == ["Most common place", "Bag of words, version 1", "Locator, version 2"]
    for name in ("homes", "errors", "regions", "chances"):
        assert client.get(f"{PAGES}maps/{lead.project.versions.first().pk}/{name}/?r0=0.5").status_code == 200
    page = client.get(f"{PAGES}study/").text
    assert "They lack these types: MOVIE" in page
    assert "Entity places, top three types" in page
    found = client.get(f"/api{PAGES}entities/", {"name": "Seattle"}).json()
    assert found[0]["places"][0]["city"] == "Seattle"
    assert "Where “seattle” is said" in client.get(f"{PAGES}entities/", {"name": "Seattle"}).text


def test_later_files_add_posts_and_homes_follow_all_geotags(project, tmp_path):
    def month(name, count, lat, lon):
        rows = (f"ana,{name} post {number},{lat + number / 1000},{lon}\n" for number in range(count))
        (tmp_path / "a.csv").write_text("user,text,lat,lon\n" + "".join(rows))
        command("import_posts", "Test", tmp_path / "a.csv")
        poster = project.posters.get()
        return poster.post_count, round(poster.lat)

    assert month("January", 20, *CHICAGO) == (20, 42)
    assert month("February", 12, 25.76, -80.19) == (32, 42)
    assert month("March", 9, 25.76, -80.19) == (41, 26)


def test_real_users_replace_the_synthetic_ones_with_their_models(project, users_file):
    add_synthetic_users(project)
    command("train", "Test", "locator")
    command("import_posts", "Test", users_file)
    assert not project.versions.exists()
    command("import_posts", "Test", users_file, "--split=test")
    assert set(project.posters.values_list("split", flat=True)) == {"test"}


def test_an_id_alone_does_not_give_away_a_training_users_home(project, users_file, tmp_path):
    command("import_posts", "Test", users_file)
    command("train", "Test", "locator")
    trained = [user.id for user in SplitUsers(project, "train")]
    (tmp_path / "a.csv").write_text("user,text\n" + "".join(f"{name},good morning\n" for name in [*trained, "new"]))
    answers = map(json.loads, command("locate", "Test", tmp_path / "a.csv").splitlines())
    assert len({(answer["lat"], answer["lon"]) for answer in answers}) == 1


@pytest.mark.parametrize("options", [("entities", "--text-only"), ("bilstm", "--text-only"), ("locator", "--seed=-1")])
def test_a_wrong_option_is_explained(project, options):
    with pytest.raises(CommandError, match=r"no setting called|seed must be"):
        command("train", "Test", *options)
