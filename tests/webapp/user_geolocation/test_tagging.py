import json

from modeling.downloads import Download
from tests.modeling.entities.test_tagger import POSTS
from tests.modeling.entities.test_tagger import settings as tiny  # noqa: F401 (a fixture)
from tests.services import served
from tests.webapp.user_geolocation.test_locating import command
from webapp.training.files import checksum
from webapp.user_geolocation import import_jobs, tagging


def write_conll(path, posts):
    path.write_text("\n\n".join("\n".join(map(" ".join, zip(*post, strict=True))) for post in posts))
    return path


def test_a_trained_tagger_is_scored_on_unseen_posts_and_replaces_the_stand_in(lead, client_of, tiny, tmp_path):  # noqa: F811
    train, test = write_conll(tmp_path / "train", POSTS * 2), write_conll(tmp_path / "test", POSTS[:4])
    assert "added 90 to train" in command("import_entities", "Test", train, "--split", "train")
    assert "added 0 to train" in command("import_entities", "Test", train, "--split", "train")
    command("import_entities", "Test", test, "--split", "test")
    for epochs in (1, 2):
        facts = json.loads(
            command("train", "Test", "entities", "--encoder", tiny.encoder, "--epochs", epochs, "--json")
        )
    assert facts["snapshot"]["counts"] == {"Posts in train": 82, "Posts in dev": 0, "Posts in test": 4}
    assert facts["scores"]["n"] == 4
    new, old = lead.project.versions.all()
    assert tagging.live_tagger(lead.project) == old.key
    client = client_of(lead)
    assert "never saw these types" in client.get("/projects/test/users/tagger/").text
    assert client.get(f"/api/projects/test/models/{new.pk}/against/{old.pk}/").status_code == 200


def test_the_wnut_button_imports_all_three_splits_or_none(lead, client_of, run_jobs, tmp_path, monkeypatch):
    monkeypatch.setenv("SITUATE_CACHE", str(tmp_path / "cache"))
    sha256 = checksum(write_conll(tmp_path / "posts", POSTS))
    with served(tmp_path) as url:
        for last, state, count in [("absent", "failed", 0), ("posts", "done", 3 * len(POSTS))]:
            names = {"train": "posts", "dev": "posts", "test": last}
            monkeypatch.setattr(
                import_jobs, "WNUT", {s: Download(s, f"{url}/{name}", sha256) for s, name in names.items()}
            )
            client_of(lead).post("/projects/test/users/tagger/", {"wnut": ""})
            assert (run_jobs().state, lead.project.entity_posts.count()) == (state, count)
