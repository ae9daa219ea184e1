from django.contrib.auth.models import User

from annotation.models import Project, Resolution
from webapp.projects.sample import start_sample


def test_the_sample_has_something_for_every_step_and_is_marked_as_model_labelled(project, run_jobs):
    start_sample(User.objects.create_superuser("admin"))
    assert run_jobs().state == "done"
    sample = Project.objects.get(is_sample=True)
    assert sample.sentences.count() == 150
    assert sample.tasks.filter(free_slots__gt=0).count() == 30
    assert set(sample.gold_items.values_list("use", flat=True)) == {"practice", "check", "test"}
    assert sample.resolutions.filter(state=Resolution.State.DISPUTED, sentence__gold_items=None).exists()
    assert not sample.answers.filter(member__is_model=False).exists()
    shared = sample.gold_items.get(sentence__text__startswith="Teachers rallied")
    assert [shared.sentence.tokenised.quote(span) for span in shared.label.locations] == ["Lyon", "Marseille"]
