"""Exports torch networks as ONNX graphs that hold no weights and compute on the stored int8 ones."""

import io
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import onnx
import torch
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from emotion_models.folder import array_bytes, json_bytes
from emotion_models.networks.stored_weights import SCALE, stored_weights
from emotion_models.onnx_session import GRAPH_WEIGHTS, WEIGHTS
from emotion_models.prediction import Array

_CONSTANTS = {
    "last_axis": np.array([-1]),
    "step": np.array(1 / 127, np.float32),
    "zero_point": np.array(128, np.uint8),
    "tiny": np.array(1e-12, np.float32),
}


@dataclass(frozen=True)
class Graph:
    """A method of the network, with sample inputs and the names of the axes whose size varies."""

    method: str
    inputs: dict[str, tuple[Tensor, tuple[str, ...]]]
    outputs: tuple[str, ...]


class _Method(nn.Module):
    def __init__(self, network: nn.Module, method: str) -> None:
        super().__init__()
        self.network, self.method = network, method

    def forward(self, *inputs: Tensor) -> object:
        return getattr(self.network, self.method)(*inputs)


def export(network: nn.Module, graphs: Mapping[str, Graph]) -> dict[str, bytes]:
    """The files for a model folder: the weights, and each graph under its name."""
    weights = stored_weights(network)
    files, used = {WEIGHTS: array_bytes(weights)}, {}
    for name, graph in graphs.items():
        model = _trace(network, graph)
        _use_int8(model.graph, weights)
        used[name] = _declare_weights(model.graph, weights)
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        files[name] = model.SerializeToString()
    return files | {GRAPH_WEIGHTS: json_bytes(used)}


def _trace(network: nn.Module, graph: Graph) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter keeps parameter names and LSTM operators, which the rewrite below relies on.
        torch.onnx.export(
            _Method(network, graph.method).eval(),
            tuple(sample for sample, _ in graph.inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(graph.inputs),
            output_names=list(graph.outputs),
            dynamic_axes={name: dict(enumerate(axes)) for name, (_, axes) in graph.inputs.items()},
            opset_version=17,
            do_constant_folding=False,
            export_params=False,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.input[:] = [name.removeprefix("network.") for name in node.input]
        node.doc_string = ""  # It holds a stack trace, with this machine's paths.
    # The exporter drops an input that this network ignores, but every network must take the same ones.
    inputs = [
        helper.make_tensor_value_info(
            name, helper.np_dtype_to_tensor_dtype(sample.numpy().dtype), [*axes, *sample.shape[len(axes) :]]
        )
        for name, (sample, axes) in graph.inputs.items()
    ]
    del model.graph.input[:]
    model.graph.input.extend(inputs)
    return model


def _use_int8(graph: GraphProto, weights: Mapping[str, Array]) -> None:
    """Multiply and look up in int8. Any other use of a matrix gets it back as float32."""
    matrices = {name for name in weights if name + SCALE in weights}
    transposed = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Transpose"}
    nodes: list[NodeProto] = []
    for node in graph.node:
        inputs, out = list(node.input), node.output[0]
        if node.op_type == "MatMul" and transposed.get(inputs[1]) in matrices:
            nodes += _product(inputs[0], transposed[inputs[1]], out)
        elif node.op_type == "Gemm" and inputs[1] in matrices:
            nodes += [
                *_product(inputs[0], inputs[1], f"{out}/product"),
                _node("Add", [f"{out}/product", inputs[2]], out),
            ]
        elif node.op_type == "Gather" and inputs[0] in matrices:
            nodes += [_node("Gather", [inputs[0] + part, inputs[1]], f"{out}/rows{part}") for part in ("", SCALE)]
            nodes += _as_float(f"{out}/rows", out)
        else:
            for index, name in enumerate(inputs):
                if name in matrices:
                    node.input[index] = f"{out}/float{index}"
                    nodes += _as_float(name, node.input[index])
            nodes.append(node)
    needed, kept = {value.name for value in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(NodeProto.FromString(node.SerializeToString()))
    del graph.node[:]
    graph.node.extend(reversed(kept))
    graph.initializer.extend(
        numpy_helper.from_array(value, name) for name, value in _CONSTANTS.items() if name in needed
    )


def _product(vectors: str, matrix: str, out: str) -> list[NodeProto]:
    """Each vector is scaled on its own, so that a result does not depend on what it is batched with."""
    return [
        _node("Abs", [vectors], f"{out}/abs"),
        helper.make_node("ReduceMax", [f"{out}/abs"], [f"{out}/peak"], axes=[-1]),
        _node("Add", [f"{out}/peak", "tiny"], f"{out}/range"),
        _node("Div", [vectors, f"{out}/range"], f"{out}/unit"),
        _node("QuantizeLinear", [f"{out}/unit", "step", "zero_point"], f"{out}/bytes"),
        _node("Transpose", [matrix], f"{out}/matrix"),
        helper.make_node(
            "MatMulIntegerToFloat",
            [f"{out}/bytes", f"{out}/matrix", "step", matrix + SCALE, "zero_point"],
            [f"{out}/scaled"],
            domain="com.microsoft",
        ),
        _node("Mul", [f"{out}/scaled", f"{out}/range"], out),
    ]


def _as_float(rows: str, out: str) -> list[NodeProto]:
    return [
        helper.make_node("Cast", [rows], [f"{out}/cast"], to=TensorProto.FLOAT),
        _node("Unsqueeze", [rows + SCALE, "last_axis"], f"{out}/scale"),
        _node("Mul", [f"{out}/cast", f"{out}/scale"], out),
    ]


def _node(operator: str, inputs: list[str], output: str) -> NodeProto:
    return helper.make_node(operator, inputs, [output])


def _declare_weights(graph: GraphProto, weights: Mapping[str, Array]) -> list[str]:
    """Mark the weights that the graph uses as external, and return their names."""
    used = sorted({name for node in graph.node for name in node.input} & set(weights))
    for name in used:
        data_type = helper.np_dtype_to_tensor_dtype(weights[name].dtype)
        tensor = TensorProto(
            name=name, data_type=data_type, dims=weights[name].shape, data_location=TensorProto.EXTERNAL
        )
        tensor.external_data.add(key="location", value=WEIGHTS)
        graph.initializer.append(tensor)
    return used
