"""A job is stored under a name that stays, in place of the path of its function."""

from typing import Any

from django.db import migrations, models

NAMES = {
    "webapp.events.gazetteer.import_upload": "add_places",
    "webapp.erasure.work.erase": "erase",
    "webapp.events.runs.share_out": "extract",
    "webapp.events.runs.finish": "extract_finish",
    "webapp.events.runs.extract_part": "extract_part",
    "webapp.projects.sample.fill": "fill_sample",
    "webapp.imports.work.corpus": "import_corpus",
    "webapp.imports.work.documents": "import_documents",
    "webapp.user_geolocation.imports.entities": "import_entities",
    "webapp.imports.work.labels": "import_labels",
    "webapp.events.nearby.read_upload": "import_points",
    "webapp.user_geolocation.imports.posts": "import_posts",
    "webapp.user_geolocation.imports.wnut": "import_wnut",
    "webapp.training.linker.asking.link_sentences": "link",
    "webapp.user_geolocation.locating.locate_job": "locate",
    "webapp.suggestions.preparing.prepare": "prepare",
    "webapp.events.codebook.find_matches": "preview_type",
    "webapp.user_geolocation.locating.reveal_job": "reveal",
    "webapp.training.linker.experiments.study_job": "run_experiment",
    "webapp.training.linker.rescoring.scoring_job": "score",
    "webapp.events.labelling.store_sentence": "store_sentence",
    "webapp.user_geolocation.study.tag": "study_entities",
    "webapp.user_geolocation.study.measure": "study_entities_finish",
    "webapp.user_geolocation.tagging.tag_part": "study_entities_part",
    "webapp.training.runs.training_job": "train",
    "webapp.training.linker.asking.try_sentence": "try_sentence",
}


def renaming(names: dict[str, str]) -> Any:
    def rename(apps: Any, schema_editor: Any) -> None:
        for old, new in names.items():
            apps.get_model("jobs", "Job").objects.filter(name=old).update(name=new)

    return rename


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.RenameField("job", "handler", "name"),
        migrations.AlterField("job", "name", models.CharField(help_text="A key of settings.JOBS.", max_length=200)),
        migrations.RunPython(renaming(NAMES), renaming({name: path for path, name in NAMES.items()})),
    ]
