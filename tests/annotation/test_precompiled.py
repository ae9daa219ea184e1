import pytest

from annotation.models import Sentence
from annotation.precompiled import precompiled
from tests.labelling import sentences


def matching(pks, lowest, text):
    found = Sentence.objects.select_related("project").filter(pk__in=pks, pk__gte=lowest, start=0)
    return found.exclude(text=text).order_by("pk")


def test_it_finds_what_the_plain_query_finds(project):
    made = sentences(project, 25)
    pks, fast = [sentence.pk for sentence in made], precompiled(matching)
    for some in ([], pks[:1], pks[1:2], pks[3:9], pks[9:15], pks, [2**40]):
        for lowest in (0, pks[4], 2_000_000_001):
            for text in ("", made[5].text, "%s'"):
                assert fast(some, lowest, text) == list(matching(some, lowest, text))
    assert fast(pks[:1], 0, "")[0].project.name == project.name


def test_it_refuses_a_function_that_computes_with_an_argument(db):
    with pytest.raises(TypeError, match="does more"):
        precompiled(lambda pk: Sentence.objects.filter(pk=pk + 1))(1)
