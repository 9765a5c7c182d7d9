"""Orders our work, which is in CUDA's legacy stream, with that of the array libraries.

DLPack has no way to order a consumer's work back to the producer, nor to ask for a library's stream. So this
asks PyTorch and CuPy, if the program has imported them, and waits on the CPU for any other library.
"""

import sys
from typing import Any

from ._native import Sharing

LEGACY = 1
OURS = (0, LEGACY)
CPU, CUDA = 1, 2


def borrow(sharing: Sharing, array: Any, is_written: bool) -> tuple[object, int | None]:
    """Gives what the native calls take, and the stream that `give_back` needs."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        if array.is_neg() or array.is_meta or array.is_sparse:
            raise TypeError("the tensor has no plain memory: pass a dense one, after resolve_neg()")
        if is_written:
            if array.requires_grad:
                raise ValueError("`out` requires a gradient: read into a plain tensor")
            torch.autograd.graph.increment_version(array)  # Or a backward pass would use the new pixels.
        # Its __dlpack__ takes several times as long, and refuses a tensor that requires a gradient.
        capsule, index = torch.utils.dlpack.to_dlpack(array), array.get_device()
        if index < 0 or index != sharing.cuda_device:
            return capsule, LEGACY
        stream = torch.cuda.current_stream(index).cuda_stream
        if stream not in OURS:
            sharing.order_after(stream)
        return capsule, stream
    jax, cupy = sys.modules.get("jax"), sys.modules.get("cupy")
    if is_written and jax is not None and isinstance(array, jax.Array):
        raise TypeError("JAX's arrays cannot be written: pass a CuPy array, then jax.dlpack.from_dlpack it")
    if array is None or not hasattr(array, "__dlpack_device__"):
        return array if array is not None else object(), LEGACY
    if tuple(array.__dlpack_device__()) != (CUDA, sharing.cuda_device):
        return array, LEGACY
    is_cupy = cupy is not None and isinstance(array, cupy.ndarray)
    return array.__dlpack__(stream=LEGACY), cupy.cuda.get_current_stream().ptr if cupy and is_cupy else None


def give_back(sharing: Sharing, stream: int | None) -> None:
    """After this, the array's library may read, write or free it."""
    if stream is None:
        sharing.wait()
    elif stream not in OURS:
        sharing.order_before(stream)


def _current(device: int) -> set[int]:
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    streams = {cupy.cuda.get_current_stream().ptr} if cupy else set()
    if torch and torch.cuda.is_initialized():
        streams.add(torch.cuda.current_stream(device).cuda_stream)
    return streams


def take_back(sharing: Sharing, named: set[int], waits: bool) -> None:
    """Follows the work on exported buffers, whose consumers named those streams."""
    if sharing.cuda_device < 0:
        return
    current = set() if waits else _current(sharing.cuda_device)
    # A stream that is no longer current may have been destroyed.
    if waits or not named <= current.union(OURS):
        sharing.wait_for_all_streams()
        return
    for stream in current.difference(OURS):
        sharing.order_after(stream)
