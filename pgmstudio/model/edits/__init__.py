"""Edits: pure functions from a network to a new one, which shares all that did not change."""

from pgmstudio.model.edits.arcs import (
    Priors,
    add_arc,
    check_arc,
    cycle_through,
    reconnect_arc,
    remove_arc,
    reorder_parents,
    reverse_arc,
)
from pgmstudio.model.edits.cases import add_case, describe_case, remove_case, rename_case, update_case
from pgmstudio.model.edits.checks import add_check, remove_check, replace_check
from pgmstudio.model.edits.continuous import add_continuous_node, make_continuous, make_discrete
from pgmstudio.model.edits.drawing import move_nodes
from pgmstudio.model.edits.fragments import Fragment, copy_nodes, paste
from pgmstudio.model.edits.nodes import (
    add_node,
    mark_reviewed,
    remove_nodes,
    rename_node,
    set_rows,
    to_table,
    unused_name,
    update_node,
)
from pgmstudio.model.edits.numeric import cut_states, set_cuts, set_interval
from pgmstudio.model.edits.plates import add_plate, remove_plate, unroll_plates, update_plate
from pgmstudio.model.edits.states import (
    add_state,
    merge_state,
    relabel_state,
    remove_state,
    rename_state,
    reorder_states,
)
from pgmstudio.model.edits.time import add_temporal_arc, edit_first_step

__all__ = [
    "Fragment",
    "Priors",
    "add_arc",
    "add_case",
    "add_check",
    "add_continuous_node",
    "add_node",
    "add_plate",
    "add_state",
    "add_temporal_arc",
    "check_arc",
    "copy_nodes",
    "cut_states",
    "cycle_through",
    "describe_case",
    "edit_first_step",
    "make_continuous",
    "make_discrete",
    "mark_reviewed",
    "merge_state",
    "move_nodes",
    "paste",
    "reconnect_arc",
    "relabel_state",
    "remove_arc",
    "remove_case",
    "remove_check",
    "remove_nodes",
    "remove_plate",
    "remove_state",
    "rename_case",
    "rename_node",
    "rename_state",
    "reorder_parents",
    "reorder_states",
    "replace_check",
    "reverse_arc",
    "set_cuts",
    "set_interval",
    "set_rows",
    "to_table",
    "unroll_plates",
    "unused_name",
    "update_case",
    "update_node",
    "update_plate",
]
