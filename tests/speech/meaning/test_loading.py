import numpy as np
import pytest

from speech.matching.meaning import Meaning, ModelUnavailable, model_files
from speech.matching.meaning.disk_cache import cached
from speech.matching.meaning.examples import read_examples


@pytest.mark.parametrize("network", ["onnx/model_quantized.onnx", "model_quantized.onnx"])
def test_a_model_folder_may_have_either_layout(tmp_path, network):
    (tmp_path / "onnx").mkdir()
    (tmp_path / network).touch()
    (tmp_path / "tokenizer.json").touch()
    assert model_files.find_model(tmp_path).network == tmp_path / network


def test_an_empty_model_folder_says_what_to_do(tmp_path):
    with pytest.raises(ModelUnavailable, match=r"holds no model_quantized\.onnx.*IVR_MODEL_DIR"):
        Meaning.load(tmp_path)


def test_a_damaged_model_says_so(tmp_path):
    for name in ("model_quantized.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("half a download")
    with pytest.raises(ModelUnavailable, match="damaged"):
        Meaning.load(tmp_path)


def test_the_hub_is_asked_only_for_what_is_not_cached_and_at_one_revision(monkeypatch):
    def unreachable(*_, revision):
        asked_for.append(revision)
        raise ConnectionError

    files, asked_for = model_files.find_model(None), []
    monkeypatch.setattr(model_files, "hf_hub_download", unreachable)
    assert model_files.find_model(None) == files
    monkeypatch.setattr(model_files, "try_to_load_from_cache", lambda *_, **__: None)
    with pytest.raises(ModelUnavailable, match="could not be downloaded"):
        model_files.find_model(None)
    assert [len(revision) for revision in asked_for] == [40], "a commit, and not a branch"


def test_a_practice_adds_its_own_examples(tmp_path):
    (tmp_path / "info.txt").write_text("# Ours\n\nis the ferry running\n")
    assert read_examples("en", tmp_path)["info"] == [
        *read_examples("en", None)["info"],
        "is the ferry running",
    ]


def test_an_unknown_label_is_refused(tmp_path):
    (tmp_path / "boook.txt").touch()
    with pytest.raises(ValueError, match=r"boook\.txt is not named for a label"):
        read_examples("en", tmp_path)


def test_a_result_is_kept_until_its_inputs_change_or_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cached("a", lambda: np.array([1]))
    assert cached("a", lambda: np.array([2])) == 1
    next(tmp_path.rglob("*.npy")).write_text("damaged")
    assert cached("a", lambda: np.array([3])) == 3
    assert cached("b", lambda: np.array([4])) == 4


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert cached("a", lambda: np.array([1])) == 1
