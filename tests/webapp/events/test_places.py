from django.core.files.uploadedfile import SimpleUploadedFile

from tests import making
from webapp.events import documents, runs
from webapp.jobs import runner
from webapp.jobs.models import Job


def place(api, name):
    found = api("get", "places/search/", {"q": name})
    return next(each["id"] for each in found if each["precision"] in ("town", "country"))


def test_unresolved_names_are_listed_by_frequency(project, extract, api):
    making.sentence(project, "Gunmen attacked a bus in Qqwopzik.")
    extract("all")
    assert [(name["name"], name["events"]) for name in api("get", "places/names/")] == [("Zzyrtaq", 2), ("Qqwopzik", 1)]
    assert api("get", "places/names/", {"placed": True, "q": "MOS"})[0]["place_id"] == place(api, "Mosul")


def test_a_correction_counts_at_once_outlives_extraction_and_can_be_withdrawn(run, extract, api, on_map):
    before = on_map(), api("get", "events/")
    made = api("post", "places/corrections/", {"name": "zzýrtaq", "place": place(api, "Tikrit")})
    assert on_map(confidence=0.01)["Tikrīt"] == 2
    assert api("get", "places/names/") == []
    corrected = [event | {"id": 0} for event in api("get", "events/")]
    api("delete", f"places/corrections/{made['id']}/")
    assert (on_map(), api("get", "events/")) == before
    api("post", "places/corrections/", {"name": "Zzyrtaq", "place": place(api, "Tikrit")})
    extract("all")
    assert [event | {"id": 0} for event in api("get", "events/")] == corrected


def test_a_correction_made_during_a_run_reaches_all_its_parts(project, extract, run_jobs, api, on_map, monkeypatch):
    monkeypatch.setattr(documents, "PART_DOCUMENTS", 3)
    runs.start_extraction(project, ["attack"])
    for _ in range(2):
        runner.run(Job.objects.filter(state=Job.State.QUEUED).last().pk)
    api("post", "places/corrections/", {"name": "Zzyrtaq", "lat": 35.5, "lon": 43.2})
    run_jobs()
    assert on_map()["Zzyrtaq (picked on the map)"] == 2


def test_a_correction_may_hold_for_one_guess_or_say_not_a_place(run, api, on_map):
    chad, nairobi = place(api, "Chad"), place(api, "Nairobi")
    api("post", "places/corrections/", {"name": "Mosul", "place": nairobi, "only_where": chad})
    api("post", "places/corrections/", {"name": "Chad", "not_a_place": True, "only_where": chad})
    assert on_map() == {"Mosul": 2, "Nairobi": 1}
    assert [name["name"] for name in api("get", "places/names/")] == ["Zzyrtaq"]
    api("post", "places/corrections/", {"name": "Mosul", "place": nairobi})
    assert on_map() == {"Nairobi": 3}
    assert len(api("get", "places/corrections/")) == 2


def test_a_bad_correction_is_refused(api):
    for bad in ({}, {"lat": 3}, {"lat": 91, "lon": 0}, {"lat": "nan", "lon": 0}, {"place": "geonames:999999999"}):
        api("post", "places/corrections/", {"name": "Gao"} | bad, 400)
    assert api("get", "places/corrections/") == []


def test_focus_countries_steer_the_resolver(api):
    assert api("put", "places/focus/", {"countries": ["Lebanon"]}) == {"countries": ["LB"]}
    assert api("post", "places/geocode/", {"text": "Tripoli", "places": [[0, 7]]})["resolved"][0]["country"] == "LB"
    assert "Narnia" in api("put", "places/focus/", {"countries": ["Narnia"]}, 400)["detail"]


def test_only_an_administrator_changes_the_places_that_all_projects_share(lead, api, run_jobs):
    def upload():
        return {"file": SimpleUploadedFile("mine.csv", b"name;lat;lon\nZzyrtaq;35,5;43,2\n")}

    api("post", "places/imports/", upload(), 403)
    lead.user.is_superuser = True
    lead.user.save()
    api("post", "places/imports/", upload(), 202)
    assert run_jobs().result["summary"] == "Added 1 place from mine.csv."
    assert api("get", "places/search/", {"q": "Zzyrtaq"})[0]["lat"] == 35.5
    lead.user.is_superuser = False
    lead.user.save()
    api("delete", f"places/imports/{api('get', 'places/imports/')[0]['id']}/", status=403)
