from playwright.sync_api import expect

from tests.webapp.training import corpus


def test_two_trainings_in_a_row_and_a_tried_sentence(site, page_of, tmp_path):
    admin = site.admin
    slug = admin.new_project("Retraining")
    api = f"/api/projects/{slug}/"
    with corpus.write(tmp_path / "labels.jsonl").open("rb") as file:
        admin.finish(slug, admin.call("POST", f"{api}labels/", files={"file": file}))
    admin.finish(slug, admin.call("POST", f"{api}models/", json={"kind": "bilstm", "epochs": 1}))

    page = page_of(admin)
    page.goto(f"/projects/{slug}/models/")
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Seed").fill("7")
    page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("link", name="Version 2")).to_be_visible()
    second, first = admin.call("GET", f"{api}models/").json()
    assert second["card"]["options"] == {"epochs": 1, "seed": 7}
    assert second["snapshot"] == first["snapshot"]

    page.get_by_role("link", name="Try a sentence").click()
    text = "🔥 Rebels attacked a market in Aleppo, and police raided <b>{{ 6*7 }}</b> in Mosul."
    page.get_by_label("Sentence", exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#tried")).to_have_text(text)
    events = admin.call("POST", f"{api}models/try/", json={"text": text}).json()["events"]
    places = {text[slice(*event["verb"])]: [text[slice(*span)] for span in event["locations"]] for event in events}
    assert "Aleppo" in places["attacked"] and "Mosul" in places["raided"]
    for verb in ("raided", "attacked"):
        page.get_by_role("button", name=verb).click()
        expect(page.locator("#tried .place")).to_have_text(" ".join(places[verb]).split())
    page.get_by_role("button", name="market").click()
    expect(page.locator("#reading")).to_contain_text("market →")

    sentence = {"text": " Jets bombed a bridge in Mosul.", "verb": [6, 12]}
    (linked,) = admin.call("POST", f"{api}models/link/", json={"sentences": [sentence]}).json()["sentences"]
    assert linked["locations"] == [[25, 30]]
