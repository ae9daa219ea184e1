"""A purpose that trains in no time: it guesses one number, and is scored by how far off that is."""

from statistics import fmean

from webapp.training.files import write_rows
from webapp.training.purposes import Contest, Metric, Purpose, Trained
from webapp.training.runs import train

TRUTH = {"ann": 0, "bo": 2}


class Toy(Purpose):
    name, title, route, items = "toy", "Toy", "models", "users"
    kinds = {"guess": "Guess", "other": "Other guess", "plain": "Plain guess"}
    options = ("seed", "dev")
    baselines = ("plain",)
    headline = Metric("error", "Error", ".1f", higher_is_better=False)
    metrics = (headline,)
    change_template = "training/parts/back.html"

    def check(self, project, kind, options):
        pass

    def freeze(self, project, folder, progress):
        write_rows(folder / "test.jsonl", [{"user": user} for user in TRUTH])
        return {"Users": write_rows(folder / "train.jsonl", [{"user": "cy"}, {"user": "di"}])}

    def train(self, training, progress):
        guess = training.options.get("seed", 0)
        (training.model / "guess.txt").write_text(str(guess))
        progress("Saved")
        has_dev = training.live and training.options.get("dev", True)
        contest = Contest(training.live.card["guess"], guess, 5) if has_dev else None
        return Trained({"guess": guess}, [{"user": user, "error": guess + at} for user, at in TRUTH.items()], contest)

    def summarise(self, results):
        return {"n": len(results), "error": fmean(row["error"] for row in results), "intervals": {"error": None}}

    def gain(self, old, new):
        gain = self.summarise(new)["error"] - self.summarise(old)["error"]
        return {"n": len(new), "error": gain, "intervals": {"error": [gain - 1, gain + 1]}}

    def change(self, old, new):
        return old["error"] - new["error"] or None

    def subject(self, row):
        return row["user"]


def trained(project, error, kind="guess", **options):
    return train(project, kind, {"seed": error, **options}, lambda *_: None)()
