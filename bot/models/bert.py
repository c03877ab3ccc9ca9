"""Makes an ONNX graph with eight-bit weights from a BERT checkpoint, in about a second and without torch.

Most embedding models are published only as floats, which take twice the time and four times the memory.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME = "com.microsoft"  # onnxruntime's own fused operators
# Seven bits, because products of eight overflow on processors without VNNI.
_LARGEST_WEIGHT = 63


def is_bert(config: Path) -> bool:
    """Whether a checkpoint's config describes a BERT that `graph_of` can convert."""
    settings = json.loads(config.read_bytes())
    return (settings.get("model_type"), settings.get("hidden_act")) == ("bert", "gelu")


def graph_of(weights: Path, config: Path) -> bytes:
    """Convert a checkpoint to an ONNX graph.

    It takes the `input_ids` of one text, and gives a vector for each token.
    """
    settings = json.loads(config.read_bytes())
    with safe_open(weights, framework="numpy") as checkpoint:
        graph = _Graph(checkpoint, settings["layer_norm_eps"])
        state = graph.embeddings()
        for layer in range(settings["num_hidden_layers"]):
            state = graph.layer(state, f"encoder.layer.{layer}", settings["num_attention_heads"])
    whole = helper.make_graph(
        graph.nodes,
        "bert",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info(state, TensorProto.FLOAT, [1, "tokens", settings["hidden_size"]])],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return bytes(helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, checkpoint: Any, epsilon: float) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._checkpoint = checkpoint
        self._epsilon = epsilon

    def embeddings(self) -> str:
        table = self._constant(self._weights("embeddings.word_embeddings.weight").astype(np.float16))
        words = self._node("Cast", self._node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        places = self._weights("embeddings.position_embeddings.weight")
        places = places + self._weights("embeddings.token_type_embeddings.weight")[0]
        length = self._node("Shape", "input_ids", start=1)
        used = self._node("Slice", self._constant(places), self._constant(np.zeros(1, np.int64)), length)
        return self._normed(words, used, "embeddings")

    def layer(self, state: str, name: str, heads: int) -> str:
        views = [self._dense(state, f"{name}.attention.self.{each}") for each in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *views, domain=_RUNTIME, num_heads=heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        state = self._normed(attended, state, f"{name}.attention.output")
        wide = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._normed(self._dense(wide, f"{name}.output.dense"), state, f"{name}.output")

    def _dense(self, state: str, name: str) -> str:
        weights = self._weights(f"{name}.weight").T
        scale = np.maximum(np.abs(weights).max(axis=0), 1e-9) / _LARGEST_WEIGHT
        given = (np.round(weights / scale).astype(np.int8), scale, np.zeros(len(scale), np.int8))
        constants = map(self._constant, (*given, self._weights(f"{name}.bias")))
        return self._node("DynamicQuantizeMatMul", state, *constants, domain=_RUNTIME)

    def _normed(self, state: str, added: str, name: str) -> str:
        scale, bias = (
            self._constant(self._weights(f"{name}.LayerNorm.{each}")) for each in ("weight", "bias")
        )
        return self._node(
            "LayerNormalization", self._node("Add", state, added), scale, bias, epsilon=self._epsilon
        )

    def _weights(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._checkpoint.get_tensor(name), dtype=np.float32)

    def _constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [result], **attributes))
        return result
