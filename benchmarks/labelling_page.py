"""The corpus's gold set, typed into the real labelling page with the starter's suggestions and default settings."""

import argparse
import json
import os
import shutil
import statistics
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, Response, sync_playwright

from annotation.events import EventLabel
from annotation.formats import LabelledSentence, read_labels
from annotation.formats.records import in_tokens
from benchmarks.labelling_workload import CORPUS, Json, show
from benchmarks.site import Site, Visitor
from modeling.spans import Span

# From the key press until the frame that shows the next sentence has been drawn.
STOPWATCH = """
window.waits = [];
addEventListener("keydown", ({ key, timeStamp }) => {
  if (key !== "Enter") return;
  const task = () => document.getElementById("labelling").dataset.assignment;
  const before = task();
  const look = () => requestAnimationFrame(() => task() && task() !== before
    ? setTimeout(() => waits.push(performance.now() - timeStamp)) : look());
  look();
}, true);
"""


class Typist:
    """Brings each gold verb to its gold label by the keys on screen. Other verbs have no gold, and are left alone."""

    def __init__(self, page: Page) -> None:
        self.page, self.keys, self.script_bytes = page, 0, 0
        self.responses: list[Response] = []
        self.tasks: dict[str, Json] = {}
        page.on("response", lambda response: self.responses.append(response))

    def current(self) -> Json:
        """The task on screen, once a worker has prepared it."""
        while True:
            shown = self.page.locator("#labelling").get_attribute("data-assignment")
            while self.responses:
                response = self.responses.pop(0)
                if response.url.endswith("/queue/"):
                    self.tasks |= {str(task["id"]): task for task in response.json()["tasks"]}
                elif response.url.endswith(".js"):
                    self.script_bytes += len(response.body())
            if shown in self.tasks and self.tasks[shown]["places"] is not None:
                return self.tasks[shown]
            self.page.keyboard.press("Shift")  # the page waits for the worker only while someone is there
            self.page.wait_for_timeout(100)

    def label(self, task: Json, gold: tuple[EventLabel, ...]) -> None:
        suggested = {label.trigger: label for label in map(EventLabel.from_json, task["suggestion"] or ())}
        places = sorted(
            {*(Span(*span) for span in task["places"]), *(s for e in suggested.values() for s in e.locations)}
        )
        for label in gold:
            if label.trigger not in suggested or suggested[label.trigger].meaning != label.meaning:
                self._choose_verb(label.trigger, list(label.trigger) in task["verbs"])
                self._set_places(label.locations, places)
        self._press("Enter")

    def _choose_verb(self, trigger: Span, is_offered: bool) -> None:
        if not is_offered:
            self._press("v")
            self._pick(trigger, "v")
        elif not self.page.locator(f"[data-token='{trigger.start}'].is-verb.is-active").count():
            number = int(self._signs(trigger.start, "number-sign")[0])
            self._press(*([str(number % 10)] if number <= 10 else ["0", *["ArrowDown"] * (number - 10)]))

    def _set_places(self, wanted: tuple[Span, ...], places: list[Span]) -> None:
        keys = {span: self._key_of(span, places) for span in wanted}
        if not wanted or (len(wanted) == 1 and keys[wanted[0]]):
            self._press(keys[wanted[0]] if wanted else "n")
            return
        marked = self.page.locator(".token.is-place.is-active").evaluate_all("all => all.map(t => +t.dataset.token)")
        # New words replace the places that they overlap. Anything else needs a clean start.
        if marked and not (len(wanted) == 1 and self._is_one_place_across(marked, wanted[0], places)):
            self._press("Backspace")
        for span, key in keys.items():
            if key:
                self._press(f"Shift+{key}")
            else:
                self._press("Space")
                self._pick(span, "Space")
                places.append(span)

    @staticmethod
    def _is_one_place_across(marked: list[int], wanted: Span, places: list[Span]) -> bool:
        return any(list(range(*span)) == marked and span.overlaps(wanted) for span in places)

    def _pick(self, span: Span, mark: str) -> None:
        first, last = (self._signs(token, "key-sign") for token in (span.start, span.end - 1))
        if first and last and mark == "Space":
            self._press(*first[0], *(last[0] if first != last else ["Space"]))
        elif first and first == last:
            self._press(*first[0])
        else:  # a verb of several words, or punctuation at an edge
            self._press("Escape", "ArrowRight")
            steps = span.start - int(self.page.locator(".is-selected").get_attribute("data-token") or 0)
            self._press(*["ArrowRight" if steps > 0 else "ArrowLeft"] * abs(steps))
            self._press(*["Shift+ArrowRight"] * (span.end - span.start - 1), mark)

    def _key_of(self, span: Span, places: list[Span]) -> str:
        starting_here = [place for place in places if place.start == span.start]
        return dict(zip(starting_here, self._signs(span.start, "key-sign"), strict=False)).get(span, "")

    def _signs(self, token: int, kind: str) -> list[str]:
        return self.page.locator(f"[data-token='{token}'] .{kind}").evaluate_all("all => all.map(s => s.dataset.sign)")

    def _press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)
            self.keys += len(key.split("+"))  # Shift counts


def replay(lead: Visitor, project: str, gold: list[LabelledSentence]) -> Json:
    tokenised = [(item.tokenised, item.gold) for item in gold if item.tokenised]
    labels = {tuple(sentence.words): in_tokens(events, sentence) for sentence, events in tokenised}
    counts: dict[str, list[int]] = {"suggested": [], "withheld": []}
    with sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("SITUATE_BROWSER", "chromium"))
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        page = browser.new_page(base_url=lead.url)
        page.context.add_cookies([{"name": c.name, "value": c.value or "", "url": lead.url} for c in lead.cookies])
        page.add_init_script(STOPWATCH)
        typist = Typist(page)
        page.goto(f"/projects/{project}/label/")
        for _ in gold:
            task, before = typist.current(), typist.keys
            typist.label(task, labels[tuple(task["tokens"])])
            counts["suggested" if task["suggestion"] else "withheld"].append(typist.keys - before)
            page.get_by_text("All saved").wait_for()
        waits = sorted(page.evaluate("waits"))
    return {
        "sentences": len(gold),
        "keys_per_sentence": round(typist.keys / len(gold), 2),
        **{name: {"sentences": len(n), "keys": round(statistics.fmean(n or [0]), 2)} for name, n in counts.items()},
        "sentences_by_keys": dict(sorted(Counter(counts["suggested"] + counts["withheld"]).items())),
        "enter_to_next_ms": {f"p{p}": round(waits[len(waits) * p // 100], 1) for p in (50, 95)},
        "javascript_kb": round(typist.script_bytes / 1000, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, help="only this many")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    gold = [item for item in read_labels(CORPUS).sentences if item.gold][: options.sentences]
    rows = ({"text": item.text, "token_offsets": list(item.offsets or ()), "answers": []} for item in gold)
    upload = "\n".join(map(json.dumps, rows))
    with TemporaryDirectory() as home, (site := Site(Path(home))).up() as link:
        lead = Visitor(site.url).sign_up(link, "lead")
        project = lead.new_project("Replay")
        url = f"/api/projects/{project}/labels/"
        lead.finish(project, lead.call("POST", url, files={"file": ("gold.jsonl", upload)}))
        result = replay(lead, project, gold)
        Path(home, "typed.jsonl").write_bytes(lead.call("GET", url).content)
        typed = {item.text: item for item in read_labels(Path(home, "typed.jsonl")).sentences}
    result["stored_unlike_gold"] = sum(not _meanings(item) <= _meanings(typed[item.text]) for item in gold)
    show(result, options.json)


def _meanings(item: LabelledSentence) -> set[object]:
    assert item.tokenised
    return {(label.trigger, label.meaning) for label in in_tokens(item.gold or item.answers[0].events, item.tokenised)}


if __name__ == "__main__":
    main()
