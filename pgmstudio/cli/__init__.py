"""The command line."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from pgmstudio.cli.output import tell
from pgmstudio.errors import BadRows, NotCarriedOver, StudioError

BAD_INPUT = 2
#: EX_SOFTWARE, in BSD's sysexits.
OUR_FAULT = 70
#: As shells report SIGINT and SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command or opens the window; gives the exit status. Only `python -X dev` shows a traceback."""
    if arguments is None:
        # Much of a short run would go on searching the libraries' objects for garbage, at both ends.
        gc.set_threshold(20_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        print(end="", flush=True)
    except BadRows as error:
        hint = "To mend such rows and mark them for review, run: pgmstudio convert MODEL OUT.json --repair"
        return _failed(f"{error} {hint}", BAD_INPUT)
    except StudioError as error:
        return _failed(str(error), BAD_INPUT)
    except MemoryError:
        return _failed("There is not enough memory for this.", BAD_INPUT)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        _discard_output()
        return PIPE_CLOSED if isinstance(error, BrokenPipeError) else _failed(str(error), BAD_INPUT)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        return _failed(f"This is a fault in the program. {type(error).__name__}: {error}", OUR_FAULT)
    return status


def _run(arguments: list[str]) -> int:
    # Decided before typer is imported, so that the window does not wait for it.
    if not arguments or (len(arguments) == 1 and _is_model(arguments[0])):
        from pgmstudio.ui.launcher import launch

        return int(launch(arguments[0] if arguments else None))
    from pgmstudio.cli.app import run

    with warnings.catch_warnings(action="always", category=NotCarriedOver):
        warnings.showwarning = lambda message, *_, **__: tell(str(message))
        return run(arguments)


def _is_model(argument: str) -> bool:
    if argument.startswith("-"):
        return False
    from pgmstudio.formats.samples import sample_names

    return Path(argument).is_file() or argument.casefold() in sample_names()


def _failed(message: str, status: int) -> int:
    tell(message)
    return status


def _discard_output() -> None:
    """Python flushes once more as it exits, and would report the same failure with a traceback."""
    if sys.stdout is sys.__stdout__ and (stream := sys.__stdout__):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
