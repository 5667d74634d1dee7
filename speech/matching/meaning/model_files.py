"""Finding the sentence model: in the operator's folder, in the hub's cache, or on the hub."""

from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""The emergency screen's thresholds were set on these weights, so the hub may not swap them."""
_NETWORK = "onnx/model_quantized.onnx"
_TOKENIZER = "tokenizer.json"


class ModelUnavailable(Exception):
    def __init__(self, why: str) -> None:
        super().__init__(
            f"The language model is unavailable: {why}. The line needs it to recognise emergencies. "
            f"Download {_NETWORK} and {_TOKENIZER} from "
            f"https://huggingface.co/{_REPOSITORY}/tree/{_REVISION}, "
            "put both in a folder, and set IVR_MODEL_DIR to that folder."
        )


@dataclass(frozen=True)
class ModelFiles:
    network: Path
    tokenizer: Path


def find_model(folder: Path | None) -> ModelFiles:
    if folder is None:
        return ModelFiles(_from_hub(_NETWORK), _from_hub(_TOKENIZER))
    return ModelFiles(_from_folder(folder, _NETWORK), _from_folder(folder, _TOKENIZER))


def _from_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise ModelUnavailable(f"{folder} holds no {Path(name).name}")


def _from_hub(name: str) -> Path:
    if isinstance(cached := try_to_load_from_cache(_REPOSITORY, name, revision=_REVISION), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(_REPOSITORY, name, revision=_REVISION))
    except Exception as error:  # The hub client lets its HTTP library's errors through, beside its own.
        raise ModelUnavailable(f"{name} could not be downloaded ({type(error).__name__})") from error
