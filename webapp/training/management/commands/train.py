from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.projects import project_named
from webapp.training import runs
from webapp.training.purposes import all_kinds
from webapp.training.versions import facts_of


class Command(SituateCommand):
    help = "Train a new version of one of a project's models, and score it on the project's test data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("model", help=", ".join(all_kinds()))
        parser.add_argument("--seed", type=int)
        parser.add_argument("--epochs", type=int)
        parser.add_argument("--encoder", help="a name on the Hugging Face hub, or a folder")
        parser.add_argument("--text-only", action="store_const", const=True, help="a locator without @mentions")
        parser.add_argument("--json", action="store_true", help="print the version's card and scores as JSON")

    def run(self, **options: Any) -> None:
        given = {
            name: options[name] for name in ("seed", "epochs", "encoder", "text_only") if options[name] is not None
        }
        publish = runs.train(project_named(options["project"]), options["model"], given, self.progress)
        version = publish()
        if options["json"]:
            self.print_json(facts_of(version))
        else:
            report = runs.report(version)
            self.stdout.write("\n".join([report["summary"], *report["notes"]]))
