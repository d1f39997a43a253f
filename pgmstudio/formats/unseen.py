"""What a saved file holds only in private properties, so that another program will not show it."""

from pathlib import Path

from pgmstudio.formats.extras.carried import GENIE, NETICA, unused_nodes
from pgmstudio.formats.extras.properties import STORED_CASE
from pgmstudio.formats.registry import FORMATS, format_of_name
from pgmstudio.model import Network, Table
from pgmstudio.notation import quoted
from pgmstudio.storage.reading import PathLike


def unseen(net: Network, path: PathLike) -> str:
    """One sentence on the kinds of node, cases and checks that only pgmstudio reads back, or nothing."""
    chosen = format_of_name(Path(path))
    if chosen is FORMATS[0] or chosen.loads is None or ".uai" in chosen.extensions:
        return ""
    # Imported late, so that other formats do not wait for them.
    from pgmstudio.formats.xdsl.gates import writable_gate
    from pgmstudio.formats.xdsl.reader import OWN_CASES

    genie, netica = (ending in chosen.extensions for ending in (".xdsl", ".dne"))
    kinds = [
        node.label
        for node in net.first_step
        if not isinstance(node.distribution, Table) and not (genie and writable_gate(node.distribution))
    ]
    if genie and OWN_CASES in net.verbatim:
        cases = [case for case in net.cases if not all(isinstance(f, str) for f in case.findings.values())]
    else:
        cases = [case for case in net.cases if not (netica and case.name == STORED_CASE)]
    hidden = [f"saved cases ({quoted([case.name for case in cases], 3)})"] * bool(cases)
    hidden += ["checks"] * bool(net.checks)
    own = (GENIE,) * genie + (NETICA,) * netica
    hidden += ["nodes that are not used here"] * any(not key.startswith(own) for key in unused_nodes(net))
    parts = [f"will show {quoted(kinds, 3)} as plain numbers in a table"] * bool(kinds)
    parts += [f"will not show the {' or the '.join(hidden)}"] * bool(hidden)
    return f"Other programs {' and '.join(parts)}; it all comes back in pgmstudio." if parts else ""
