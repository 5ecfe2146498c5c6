"""Read a pickled dict of one-dimensional float32 torch tensors, with no torch and no foreign code."""

import io
import pickle
from collections import OrderedDict
from typing import IO, Any

import numpy as np


def load(file: IO[bytes]) -> dict[str, np.ndarray]:
    return _Restricted(file).load()


class _Restricted(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        stand_ins = {
            "collections.OrderedDict": OrderedDict,
            "torch.FloatStorage": "<f4",
            "torch._utils._rebuild_tensor_v2": _tensor,
            "torch.storage._load_from_bytes": _storage,
        }
        if f"{module}.{name}" not in stand_ins:
            raise pickle.UnpicklingError(f"Refusing to load {module}.{name}")
        return stand_ins[f"{module}.{name}"]

    def persistent_load(self, description: Any) -> Any:
        return description


def _storage(blob: bytes) -> np.ndarray:
    """Five pickles (magic number, protocol, system, description, keys), an 8-byte count, then the values."""
    stream = io.BytesIO(blob)
    parts = [_Restricted(stream).load() for _ in range(5)]
    _, dtype, _, _, count, _ = parts[3]
    return np.frombuffer(blob, dtype, count, offset=stream.tell() + 8)


def _tensor(storage: np.ndarray, offset: int, size: tuple[int], stride: tuple[int], *_: object) -> np.ndarray:
    return storage[offset :: stride[0]][: size[0]]
