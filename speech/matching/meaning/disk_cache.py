"""Arrays that take seconds to work out, kept from one start to the next."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from speech.matching.meaning.encoder import Vectors


def cached(inputs: object, work_out: Callable[[], Vectors]) -> Vectors:
    """`inputs` is all that the result depends on, as JSON values. A broken cache costs only time."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "practice-line"
    path = folder / f"{sha256(json.dumps(inputs).encode()).hexdigest()}.npy"
    with suppress(OSError, ValueError, EOFError):
        kept: Vectors = np.load(path)
        return kept
    result = work_out()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        # Workers start together, and none may read half a file.
        with TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch) / path.name
            np.save(draft, result)
            draft.replace(path)
    return result
