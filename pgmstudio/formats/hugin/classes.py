"""Hugin's classes as one flat network, in which each instance is a copy of its class's nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pgmstudio.errors import FileError, TooLarge
from pgmstudio.formats.hugin.syntax import Block, Model
from pgmstudio.limits import MAX_FILE_BYTES, MAX_NESTING, check_node_count


def flattened(models: list[Model]) -> Model:
    """The class that no other uses. A node `X` of an instance `I` is named `I.X`."""
    used = {block.original for model in models for block in model.nodes if block.kind == "instance"}
    outermost = [model for model in models if model.header.name not in used]
    if len(outermost) != 1:
        names = ", ".join(f"“{model.header.name}”" for model in (outermost or models)[:10])
        fault = "are separate models. Save each in its own file" if outermost else "contain themselves"
        raise FileError(f"The classes {names} {fault}.")
    if not used:
        return outermost[0]
    copies = _Copies({model.header.name: model for model in models}, Model(outermost[0].header))
    copies.add(outermost[0], "", 0)
    for potential in copies.flat.potentials:
        potential.parents = [copies.resolved(parent) for parent in potential.parents]
    return copies.flat


@dataclass
class _Copies:
    classes: Mapping[str, Model]
    flat: Model
    #: For a bound input or a named output, the node that it stands for.
    aliases: dict[str, str] = field(default_factory=dict)
    count: int = 0
    size: int = 0

    def add(self, model: Model, prefix: str, depth: int) -> None:
        self._check_limits(model, depth)
        for block in model.nodes:
            if block.kind == "instance":
                self._add_instance(block, prefix, depth)
            elif prefix + block.name not in self.aliases:
                self.flat.nodes.append(_inside(block, prefix))
        self.flat.potentials += [
            _inside(block, prefix) for block in model.potentials if prefix + block.name not in self.aliases
        ]

    def resolved(self, name: str) -> str:
        for _ in range(2 * MAX_NESTING):
            if name not in self.aliases:
                return name
            name = self.aliases[name]
        raise FileError(f"“{name}” is bound to itself.")

    def _add_instance(self, block: Block, prefix: str, depth: int) -> None:
        if block.original not in self.classes:
            raise FileError(
                f"“{block.name}” is an instance of the class “{block.original}”, which is not in this file. "
                "Save the classes together in one file, or save the runtime domain as a net."
            )
        model, inner = self.classes[block.original], f"{prefix}{block.name}."
        if strays := block.inputs.keys() - {node.name for node in model.nodes}:
            raise FileError(
                f"“{block.name}” binds “{min(strays)}”, which is not a node of “{block.original}”."
            )
        self.aliases |= {inner + formal: prefix + actual for formal, actual in block.inputs.items()}
        self.aliases |= {prefix + actual: inner + formal for actual, formal in block.outputs.items()}
        self.add(model, inner, depth + 1)

    def _check_limits(self, model: Model, depth: int) -> None:
        """Instances of instances multiply, so the file's own size is no bound."""
        if depth > MAX_NESTING:
            raise TooLarge(
                f"“{model.header.name}” lies more than {MAX_NESTING} instances deep, or in itself."
            )
        self.count += max(len(model.nodes), len(model.potentials))
        check_node_count(self.count)
        for block in (*model.nodes, *model.potentials):
            lists = (block.attributes.values(), block.parents, block.inputs, block.outputs)
            self.size += sum(len(text) + 8 for texts in lists for text in texts)
        if self.size > MAX_FILE_BYTES:
            raise TooLarge(f"With its instances copied out, the file passes {MAX_FILE_BYTES // 2**20} MB.")


def _inside(block: Block, prefix: str) -> Block:
    attributes = dict(block.attributes)
    # Each class has a drawing of its own, so the whole must be laid out afresh.
    attributes.pop("position", None)
    if prefix and (label := block.text("label")):
        attributes["label"] = f"{label} ({prefix[:-1]})"
    parents = [prefix + parent for parent in block.parents]
    return replace(
        block, name=prefix + block.name, parents=parents, spelt=block.parents, attributes=attributes
    )
