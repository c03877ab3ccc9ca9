"""The starter model, which its makers publish only as safetensors, converted to GGUF without torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (it teaches numpy the bfloat16 that safetensors asks for)
import numpy as np
from filelock import FileLock
from huggingface_hub import cached_assets_path
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from bot.models import hub

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
_QUANTIZATION = gguf.GGMLQuantizationType.Q8_0

CheckpointJson = dict[str, Any]
Tensor = NDArray[np.float32]


def starter_file() -> Path:
    """The path of the starter model's GGUF, which is downloaded and converted on first use. Blocks."""
    # Beside the hub's cache, not in the data folder: it can be made again, so backups should skip it.
    target = cached_assets_path("longtale", "starter") / "SmolLM2-135M-Instruct-Q8_0.gguf"
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            unfinished = target.with_suffix(".part")
            _convert(unfinished)
            unfinished.replace(target)
    return target


def _convert(target: Path) -> None:
    config, tokenizer, chat = (
        json.loads(hub.fetch(REPO, name).read_bytes())
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    weights = hub.fetch(REPO, "model.safetensors")

    writer = gguf.GGUFWriter(target, "llama")
    try:
        _add_shape(writer, config)
        _add_tokenizer(writer, config, tokenizer)
        writer.add_chat_template(chat["chat_template"])
        _add_tensors(writer, config, weights)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: CheckpointJson) -> None:
    writer.add_name(REPO)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: CheckpointJson, tokenizer: CheckpointJson) -> None:
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    control = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    merges = [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in control else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_tensors(writer: gguf.GGUFWriter, config: CheckpointJson, weights: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source, tensor in _read_tensors(weights):
        name = names.get_name(source, try_suffixes=(".weight",))
        if name is None:
            raise ValueError(f"{source} is no part of a Llama model")
        if "q_proj" in source:
            tensor = _interleave(tensor, config["num_attention_heads"])
        elif "k_proj" in source:
            tensor = _interleave(tensor, config["num_key_value_heads"])
        if tensor.ndim == 1:  # llama.cpp keeps norms at full precision
            writer.add_tensor(name, tensor)
        else:
            writer.add_tensor(name, gguf.quants.quantize(tensor, _QUANTIZATION), raw_dtype=_QUANTIZATION)


def _read_tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """One at a time, and not through a memory map, which would keep the whole file resident."""
    try:
        with safe_open(path, framework="numpy", backend="pread") as checkpoint:
            for name in checkpoint.offset_keys():
                yield name, checkpoint.get_tensor(name).astype(np.float32)
    except SafetensorError as error:
        raise ValueError(f"{path.name} is damaged ({error})") from error


def _interleave(tensor: Tensor, heads: int) -> Tensor:
    """transformers rotates the two halves of each head against each other; llama.cpp, neighbouring rows."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
