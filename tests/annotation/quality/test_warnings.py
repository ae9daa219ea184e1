from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.quality.warnings import warnings_of
from annotation.queue.checks import after_check, rolling_score, set_paused
from tests import making
from tests.annotation.quality.cases import HALF, NOWHERE, RIGHT, UNSURE, WRONG, gold, sentences


def check(member, count, *labels, suggested=None, kind="check"):
    for sentence in gold(member.project, count):
        making.answer(member, sentence, *labels, kind=kind, suggestion=suggested and [suggested.to_json()])
        after_check(member)


@pytest.mark.parametrize("unaided", [[], [NOWHERE], [UNSURE]])
def test_right_suggestions_do_not_hide_someone_who_only_presses_enter(project, annotator, unaided):
    check(annotator, 5, *unaided)
    check(annotator, 4, WRONG, suggested=WRONG)
    assert warnings_of(project) == []
    check(annotator, 1, *unaided)
    check(annotator, 25, RIGHT, suggested=RIGHT)
    [notice] = warnings_of(project)
    assert notice.message.startswith("annotator got 0 of the last 10 hidden checks right")
    assert not annotator.is_paused


def test_the_score_rolls(project, annotator, lead, client_of):
    check(annotator, 10, WRONG)
    check(annotator, 13, RIGHT, suggested=HALF)
    [notice] = warnings_of(project)
    assert client_of(lead).get(notice.url).context["page"].paginator.count == 20
    check(annotator, 1, RIGHT)
    assert (rolling_score(annotator).right, warnings_of(project)) == (14, [])


def test_practice_warns_nobody(project, annotator):
    check(annotator, 10, WRONG, kind="practice")
    assert warnings_of(project) == []


def test_someone_resumed_is_paused_again_only_by_new_checks(project, annotator):
    project.pause_on_warning = True
    check(annotator, 10, WRONG)
    annotator.refresh_from_db(fields=["is_paused"])
    assert annotator.is_paused
    assert "paused" in warnings_of(project)[0].message
    set_paused(annotator, False)
    check(annotator, 9, WRONG)
    assert (annotator.is_paused, warnings_of(project)) == (False, [])
    check(annotator, 1, WRONG)
    assert annotator.is_paused


def test_progress_and_pace(project, annotator, reviewer, client_of):
    made, same = sentences(project, 6), [RIGHT.to_json()]
    making.answer(annotator, made[0], RIGHT, seconds=2, suggestion=same)
    making.answer(annotator, made[1], WRONG, seconds=4, suggestion=same, created_at=timezone.now() - timedelta(days=2))
    making.answer(annotator, made[2], RIGHT, seconds=900, created_at=timezone.now() - timedelta(days=20))
    making.answer(annotator, made[3], RIGHT, kind="import")
    client = client_of(reviewer)
    progress = client.get("/api/projects/test/progress/").json()
    assert (progress["done"], progress["sentences"]) == (4, 6)
    [row] = progress["annotators"]
    keys = "answers", "today", "last_7_days", "median_seconds", "suggestions_unchanged"
    assert [row[key] for key in keys] == [4, 1, 2, 4, 0.5]
    assert "4 of 6 sentences" in client.get("/projects/test/sentences/progress/").text
