"""The command that compares two versions of a model."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from pgmstudio.cli import options
from pgmstudio.cli.output import print_json, say
from pgmstudio.errors import TooLarge
from pgmstudio.formats import load

if TYPE_CHECKING:
    from pgmstudio.analysis.versions import Answers, Difference

_LISTED_ROWS = 10
_LONGEST_TEXT = 200


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="The earlier model: a file, or an example.")],
    new: Annotated[str, Argument(metavar="NEW", help="The later model.")],
    as_json: options.AsJson = False,
) -> None:
    """List what changed between two versions of a model, and which cases and checks change their answer."""
    from pgmstudio.analysis.versions import changed_answers, compare
    from pgmstudio.inference import compile

    before, after = load(old), load(new)
    difference = compare(before, after, None if as_json else _LISTED_ROWS)
    answers, problem = None, None
    if difference and (after.cases or after.checks):
        try:
            engine = compile(after)
            answers = changed_answers(engine.for_network(before), engine)
        except TooLarge as error:
            problem = f"Answers were not compared. {error}"
    if as_json:
        record = {
            "same": not difference,
            "changes": [
                {key: value for key, value in vars(change).items() if value is not None and key != "count"}
                for change in difference.changes
            ],
            "answers": answers,
            "problem": problem,
        }
        print_json(record)
    else:
        say(*_changes(difference), *_answers(answers), *(["", problem] if problem else []))


def _changes(difference: "Difference") -> Iterator[str]:
    yield difference.summary
    for (subject, _), changes in groupby(difference.changes, lambda change: (change.subject, change.node)):
        yield from ("", subject)
        for change in changes:
            start = f"  {change.how.sign} {change.what}"
            old, new = (shorten(text, _LONGEST_TEXT, placeholder="…") for text in (change.old, change.new))
            if change.how in ("added", "removed") and (old or new):
                yield f"{start} {change.how}: {old or new}"
            elif change.how == "renamed":
                yield f"{start} renamed from {old} to {new}"
            elif change.how == "reversed":
                yield f"{start} reversed: now {new}"
            elif old or new:
                yield from (start, f"      was  {old or '(none)'}", f"      now  {new or '(none)'}")
            else:
                yield f"{start} {change.how}"


def _answers(answers: "Answers | None") -> Iterator[str]:
    if answers is not None:
        yield from ("", answers.summary)
        yield from (f"  {answer.sentence}" for answer in (*answers.checks, *answers.cases))
