import gc
import threading

import pytest
from PySide6.QtCore import QSettings

from pgmstudio.ui import theme
from pgmstudio.ui.session import Session


@pytest.fixture(scope="session", autouse=True)
def styled(qapp):
    qapp.setOrganizationName("pgmstudio")
    qapp.setApplicationName("pgmstudio")
    theme.apply(qapp, dark=False)
    yield
    # The offscreen platform would destroy what was copied after Python has ended, and crash.
    qapp.clipboard().clear()


@pytest.fixture(autouse=True)
def isolated(tmp_path):
    """Private settings; no garbage collection on workers; no thread left behind."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("job:")]


@pytest.fixture
def session(qtbot):
    made = Session()
    yield made
    made.jobs.close()


@pytest.fixture
def settle(qtbot):
    """Waits until a session has no work left."""
    return lambda session: qtbot.waitUntil(lambda: not session.jobs.active, timeout=60_000)


@pytest.fixture
def studio(qtbot):
    """The main window, with helpers that act as a user does."""
    from tests.ui.studio import Studio

    made = Studio(qtbot)
    yield made
    made.close()
