"""What the record of every kind holds and does."""

from typing import ClassVar, Literal, Self

from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.strict import Record
from pgmstudio.model.kinds import Kind


class KindRecord(Record, tag_field="kind", kw_only=True):
    """A subclass has a `tag` and two conversions, which leave `mark` and `fitted` to their caller."""

    #: The class that this record saves.
    saves: ClassVar[type[Kind]]

    mark: Literal["none", "review", "placeholder"] = "none"
    fitted: bool = False

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        raise NotImplementedError

    def to_kind(self, family: Family) -> Kind:
        """Raises a `StudioError` if the record makes no sense for this family."""
        raise NotImplementedError
