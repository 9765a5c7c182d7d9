"""The installed wheel's tests. They run on Mesa, and on a GPU with each library that is there."""

import importlib
import os
import warnings

import moderngl
import numpy as np
import pytest
from interopbench import gl

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
# As NVIDIA's driver does by itself.
os.environ.setdefault("force_gl_names_reuse", "true")


@pytest.fixture(scope="session")
def context():
    return moderngl.create_context(standalone=True, backend="egl")


def open_device(**options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gl.StagedWarning)
        return gl.Device(**options)


@pytest.fixture(scope="session")
def shares(context):
    with open_device() as device:
        return device.route == "gl/register"


@pytest.fixture(params=["gl/register", "gl/staged"])
def route(request, shares):
    if request.param == "gl/register" and not shares:
        pytest.skip("this context cannot share with CUDA")
    return request.param


@pytest.fixture
def device(route):
    with gl.Device(route=route) as device:
        yield device


class Library:
    def __init__(self, name):
        self.name = name
        self.module = importlib.import_module(name.removesuffix("-cuda"))

    def from_numpy(self, array):
        if self.name.startswith("torch"):
            return self.module.tensor(array, device="cuda" if self.name == "torch-cuda" else "cpu")
        return self.module.array(array)

    def to_numpy(self, array):
        if self.name.startswith("torch"):
            return array.cpu().numpy()
        return array.get() if self.name == "cupy" else np.asarray(array)


@pytest.fixture(params=["numpy", "torch", "torch-cuda", "cupy", "jax.numpy"])
def library(request, shares):
    if request.param not in ("numpy", "torch") and not shares:
        pytest.skip("it needs a GPU")
    return Library(request.param)
