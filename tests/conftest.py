import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--shared", type=Path, help="folder of public test files (networks/, corpus/)")


@pytest.fixture(scope="session", autouse=True)
def kernels_get_the_types_they_were_compiled_for():
    """A `Prompt` does not check them, and would read a strided array as if it were contiguous."""
    from pgmstudio.inference.interpreting import Prompt

    def form(argument):
        if isinstance(argument, tuple):
            return tuple(map(form, argument))
        if isinstance(argument, np.ndarray):
            return argument.dtype, argument.ndim, argument.flags.c_contiguous
        return np.asarray(argument).dtype

    call, first_forms = Prompt.__call__, {}

    def checked(prompt, small, *arguments):
        assert first_forms.setdefault(prompt, form(arguments)) == form(arguments)
        return call(prompt, small, *arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Prompt, "__call__", checked)
        yield


@pytest.fixture(scope="session")
def shared(request):
    folder = request.config.getoption("--shared")
    if folder is None:
        pytest.skip("needs --shared=FOLDER")
    return folder.resolve()
