"""Halves the size of an ONNX file."""

from pathlib import Path

import numpy as np
import onnx  # type: ignore[import-not-found,unused-ignore]

HALF = ".half"  # ends the name of a weight that is stored in 16 bits


def halve(file: Path) -> None:
    """Store the filters in 16 bits. The net still computes in 32."""
    model = onnx.load(file)
    for tensor in model.graph.initializer:
        if len(tensor.dims) == 4 and tensor.data_type == onnx.TensorProto.FLOAT:
            name, values = tensor.name, onnx.numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, name + HALF))
            cast = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, file)
