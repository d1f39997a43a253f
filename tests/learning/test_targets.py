from pgmstudio.analysis.roles import roles_of
from pgmstudio.model import Network, Node, Table


def test_a_learned_model_is_about_its_outcome_and_not_its_first_cause():
    children = [
        Node(name, ("no", "yes"), ("CRP",), Table.placeholder([2, 2])) for name in ("survived", "class")
    ]
    net = Network(
        [Node("CRP", ("normal", "high"), (), Table([0.5, 0.5])), *children], learned_with={"method": "pc"}
    )
    assert list(roles_of(net).faults) == ["survived"]
