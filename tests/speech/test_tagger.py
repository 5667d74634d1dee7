"""The shipped model, and the sentences that it is trained on."""

import json
from random import Random

import pytest

from speech.labels import Act, Asked, Field, Role
from speech.taggers import learned
from speech.taggers.learned import MODEL_FILE, LearnedTagger, shipped_tagger
from speech.training.corpus import parse, read_sentences
from speech.training.scoring import is_right
from speech.training.variation import Variation


@pytest.fixture(scope="module")
def sentences():
    return read_sentences()


def test_the_model_was_trained_on_these_labels_and_is_small():
    assert LearnedTagger().tag("Friday", Asked.WHEN).marks[0].field is Field.TIME
    assert MODEL_FILE.stat().st_size <= 60_000_000


def test_a_model_with_other_labels_is_refused(monkeypatch):
    labels = json.loads(learned.LABELS)
    labels["Act"].reverse()
    monkeypatch.setattr(learned, "LABELS", json.dumps(labels))
    with pytest.raises(ValueError, match="make train"):
        LearnedTagger()


def test_every_label_is_taught_in_every_language(sentences):
    for language in {sentence.language for sentence in sentences}:
        own = [sentence for sentence in sentences if sentence.language == language]
        words = [word for sentence in own for word in sentence.words if word.field]
        assert {sentence.asked for sentence in own} == set(Asked)
        assert {act for sentence in own for act in sentence.acts} == set(Act)
        assert ({word.field for word in words}, {word.role for word in words}) == (set(Field), set(Role))


def test_the_export_kept_what_was_learned(sentences):
    """On its own training sentences, so this guards the file and measures nothing."""
    assert sum(is_right(shipped_tagger(), each) for each in sentences[::100]) > 0.9 * len(sentences[::100])


def test_a_split_mark_carries_on_past_what_was_taken_back():
    sentence = parse("when | - | [time:no The fifth] [time:dropped of May], no, [+ of June].", "en")
    refused = [(word.text, word.continues) for word in sentence.words if word.role is Role.REFUSED]
    assert refused == [("The", False), ("fifth", True), ("of", True), ("June", True)]


@pytest.mark.parametrize("line", ["when | - | [time Friday", "when | maybe | no", "when | - | [day Friday]"])
def test_a_wrongly_marked_line_is_named(tmp_path, line):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/voice.txt").write_text(f"# A comment\n{line}\n")
    with pytest.raises(ValueError, match=r"en/voice\.txt:2"):
        read_sentences(tmp_path)


def test_variation_is_seeded_and_never_changes_what_is_spelled(sentences):
    def varied():
        return list(map(Variation(sentences, Random(1)).of, sentences[::20]))

    def letters(sentence):
        return sum(word.field is Field.LETTERS and word.text.isalpha() for word in sentence.words)

    assert varied() == varied() != sentences[::20]
    assert list(map(letters, varied())) == list(map(letters, sentences[::20]))
