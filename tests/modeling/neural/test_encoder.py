import pytest
import torch

from modeling.errors import SituateError
from modeling.neural.encoder import MAX_PIECES, TokenEncoder
from tests.tiny_encoder import save_tiny_encoder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return TokenEncoder.pretrained(save_tiny_encoder(tmp_path_factory.mktemp("encoder"), ["floods"]), 9).eval()


def test_every_word_gets_scores_whatever_it_is_batched_with(encoder):
    short = encoder.encode(["Floods", "\u200b", "[SEP]", "Gao"])
    assert len(short.firsts) == 4
    assert short.pieces.count(encoder.tokenizer.sep_token_id) == 1
    together = encoder([short, encoder.encode(["floods"] * 9)])
    assert together.shape == (2, 9, 9)
    assert torch.allclose(together[0, :4], encoder([short])[0], atol=1e-5)


def test_words_past_the_limit_score_zero(encoder):
    scores = encoder([encoder.encode(["floods"] * 600)])[0]
    assert scores.any(1).tolist() == [True] * MAX_PIECES + [False] * (600 - MAX_PIECES)


def test_a_saved_encoder_is_the_same_and_a_partial_one_is_refused(encoder, tmp_path):
    encoder.save(tmp_path)
    loaded = TokenEncoder.load(tmp_path)
    assert torch.equal(loaded([loaded.encode(["Floods", "Gao"])]), encoder([encoder.encode(["Floods", "Gao"])]))
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(SituateError, match="damaged or incomplete"):
        TokenEncoder.load(tmp_path)


def test_a_folder_without_an_encoder_is_explained(tmp_path):
    with pytest.raises(SituateError, match="Could not load the encoder"):
        TokenEncoder.pretrained(str(tmp_path), 2)
