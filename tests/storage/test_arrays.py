import numpy as np
from safetensors.numpy import load_file

from samesay.storage.arrays import map_arrays, save_arrays


def test_arrays_come_back_equal_however_they_lay_in_memory(tmp_path):
    grid = np.arange(12.0).reshape(3, 4)
    arrays = {"transposed": grid.T, "strided": grid[:, ::2], "scalar": np.array(3), "empty": grid[:0]}
    save_arrays(arrays, path := tmp_path / "arrays.safetensors")
    for found in (load_file(path), map_arrays(path)):
        assert {name: found[name].tolist() for name in arrays} == {
            name: arrays[name].tolist() for name in arrays
        }
