"""Using every feature of a running site once, through its API, which leaves a project with one of everything."""

import time
from pathlib import Path
from typing import Any

from benchmarks.generated import Inputs
from benchmarks.site import Visitor

Json = dict[str, Any]


class Tour:
    """The lead must be an administrator. `made` ends up with the id of each kind of thing."""

    def __init__(self, lead: Visitor, name: str, inputs: Inputs) -> None:
        self.lead, self.inputs, self.project = lead, inputs, lead.new_project(name)
        self.seconds: dict[str, float] = {}
        self.made: Json = {"project": self.project}

    def take(self, **training: Any) -> Tour:
        self._label(training)
        self._map()
        self._locate()
        return self

    def _label(self, training: Json) -> None:
        made = self.made
        self._job("import labels", "labels/", self.inputs.labels)
        made["job"] = self._get("jobs/")[0]["id"]
        self._job("import documents", "documents/", self.inputs.stories)
        made["assignment"] = self._post("get a sentence", "queue/")["tasks"][0]["id"]
        made["linker"] = self._job("train bilstm", "models/", kind="bilstm", **training)["version"]
        self._job("corpus statistics", "models/experiments/corpus/")
        self._post("try a sentence", "models/try/", text="Police raided a depot in Lagos.")
        made["member"] = self._get("members/")[1]["id"]
        made["sentence"] = self._get("sentences/")["results"][0]["id"]
        with self.inputs.points.open("rb") as file:
            preview = self.lead.call("POST", f"/projects/{self.project}/data/", files={"file": file})
        made["upload"] = preview.url.rstrip("/").rpartition("/")[2]

    def _map(self) -> None:
        made = self.made
        self._job("import places", "places/imports/", self.inputs.places)
        made["place_import"] = self._get("places/imports/")[0]["id"]
        self._job("extract event types", "extraction/", types=["all"])
        self._job("extract every verb", "extraction/")
        made["event"] = self._get("events/")[0]["id"]
        made["event_type"] = self._get("event-types/")[0]["id"]
        self._post("preview an event type", "event-types/preview/", rules=[{"verbs": ["raid"]}])
        self._post("geocode", "places/geocode/", text="Fire in Paris, TX", places=[[8, 13]])
        made["correction"] = self._post("correct a place", "places/corrections/", name="Lagos", lat=6.5, lon=3.4)["id"]
        made["sample"] = self._post("draw a sample", "event-samples/", size=20)["id"]
        made["sample_item"] = self._get(f"event-samples/{made['sample']}/items/")[0]["id"]
        made["points"] = self._job("import points", "point-tables/", self.inputs.points)["table"]

    def _locate(self) -> None:
        self._job("import posts", "users/posts/", self.inputs.posts)
        self._job("tag and study posts", "users/study/")
        self.made["locator"] = self._job("train locator", "models/", kind="locator")["version"]
        self._post("reveal", "users/reveal/", posts=["Stuck in traffic in Seattle again"])
        explorer = self.lead.call("GET", f"/projects/{self.project}/users/entities/").text
        self.made["entity"] = int(explorer.partition("?entity=")[2].partition('"')[0])

    def _get(self, route: str) -> Any:
        return self.lead.call("GET", f"/api/projects/{self.project}/{route}").json()

    def _post(self, step: str, route: str, **body: Any) -> Json:
        began = time.perf_counter()
        reply = self.lead.call("POST", f"/api/projects/{self.project}/{route}", json=body).json()
        self.seconds[step] = time.perf_counter() - began
        return reply

    def _job(self, step: str, route: str, file: Path | None = None, **body: Any) -> Json:
        began = time.perf_counter()
        sent: Json = {"files": {"file": (file.name, file.read_bytes())}} if file else {"json": body}
        result = self.lead.finish(self.project, self.lead.call("POST", f"/api/projects/{self.project}/{route}", **sent))
        self.seconds[step] = time.perf_counter() - began
        return result
