import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import SituateError
from modeling.spans import checked_span, covered, runs
from modeling.text import event_verbs, named_places, parse, tokenise

texts = st.text(alphabet="ab Z.,'-\n\r\t\u00a0🔥é(", max_size=40)


@given(st.sets(st.integers(0, 30)))
def test_runs_cover_exactly_their_positions_and_never_touch(positions):
    spans = runs(positions)
    assert covered(spans) == positions
    assert not {span.end for span in spans} & {span.start for span in spans}


@given(texts)
def test_tokens_hold_all_but_the_white_space(text):
    assert "".join(tokenise(text).words) == "".join(text.split())


@given(texts, st.data())
def test_any_marked_range_survives_cutting(text, data):
    solid = [position for position, character in enumerate(text) if not character.isspace()]
    if solid:
        first, last = sorted(data.draw(st.tuples(st.sampled_from(solid), st.sampled_from(solid))))
        sentence = tokenise(text).cut_at([(first, last + 1)])
        assert sentence.characters(sentence.tokens_at((first, last + 1))) == (first, last + 1)


@pytest.mark.parametrize(
    ("value", "reason"),
    [([3, 3], "end after"), ([-1, 2], "outside"), ([2, 11], "outside"), ([1.5, 2], "whole"), ([False, True], "whole")],
)
def test_bad_spans_are_refused_with_the_reason(value, reason):
    with pytest.raises(SituateError, match=reason):
        checked_span(value, 10)


def test_parsing_keeps_the_token_numbers():
    sentence = tokenise("Update:\r\n\r\nRebels  have attacked Baghdad and are tired.\n")
    (doc,) = parse([sentence])
    assert [sentence.quote(verb) for verb in event_verbs(doc)] == ["attacked"]
    assert [sentence.quote(place) for place in named_places(doc)] == ["Baghdad"]
