"""The base of every record in a model file."""

import msgspec


class Record(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass
