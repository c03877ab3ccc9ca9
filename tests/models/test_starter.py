import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from bot.models import starter


def test_bfloat16_weights_are_read_exactly_and_a_cut_file_is_named(tmp_path):
    path, weights = tmp_path / "model.safetensors", [[1.5, -2.0], [2.0**-100, 2.0**100]]
    save_file({"weight": np.array(weights, dtype=ml_dtypes.bfloat16)}, path)
    ((name, tensor),) = starter._read_tensors(path)
    assert (name, tensor.dtype, tensor.tolist()) == ("weight", np.float32, weights)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match=r"model\.safetensors is damaged"):
        list(starter._read_tensors(path))
