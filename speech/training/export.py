"""Writes the network as int8 ONNX, in one file with its vocabulary and its labels."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from speech.taggers.learned import LABELS
from speech.training.network import Network


def export(network: Network, tokenizer: str, file: Path) -> None:
    with TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        torch.onnx.export(
            network,
            (torch.zeros(1, 8, dtype=torch.int64), torch.zeros(1, dtype=torch.int64)),
            exact,
            input_names=["ids", "asked"],
            output_names=["fields", "roles", "links", "acts"],
            dynamic_axes={"ids": {1: "pieces"}},
            dynamo=False,  # The newer exporter records this machine's paths in the file.
        )
        # Seven bits cannot overflow on processors without VNNI, so every machine gets the same sums.
        quantize_dynamic(exact, file, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
    model = onnx.load(file)
    onnx.helper.set_model_props(model, {"labels": LABELS, "tokenizer": tokenizer})
    onnx.save(model, file)
