"""The oracle for two-layer networks of gates: Quickscore (Heckerman, 1989), with digits enough to cancel."""

from decimal import Decimal, localcontext

from pgmstudio.inference.chains import gate_of


def gates_of(net):
    return [node for node in net if gate_of(node)]


def findings_of(positive, negative):
    levels = [*((node, -1) for node in positive), *((node, 0) for node in negative)]
    return {node.name: node.states[node.distribution.severity[level]] for node, level in levels}


def quickscore(net, findings, digits=60):
    """The probability of observed diseases and gates, by inclusion and exclusion."""

    def at_most(row, gate, rank):
        exact = [Decimal(row[state]) for state in gate.severity]
        return sum(exact[: rank + 1]) / sum(exact)

    def total(waiting, weights):
        if not waiting:
            product = Decimal(1)
            for states in weights.values():
                product *= sum(states)
            return product
        (rank, name), result = waiting[0], Decimal(0)
        gate = net[name].distribution
        for sign, level in ((1, rank), (-1, rank - 1))[: rank + 1]:
            changed = {
                parent: [
                    old * at_most(row, gate, level) for old, row in zip(weights[parent], block, strict=True)
                ]
                for parent, block in zip(net[name].parents, gate.blocks, strict=True)
            }
            result += sign * at_most(gate.base, gate, level) * total(waiting[1:], weights | changed)
        return result

    priors = {
        node.name: [
            Decimal(chance) * (findings.get(node.name, state) == state)
            for state, chance in zip(node.states, node.distribution.expanded().probabilities, strict=True)
        ]
        for node in net
        if not node.parents
    }
    seen = [node for node in gates_of(net) if node.name in findings]
    ranks = [(node.distribution.severity.index(node.index(findings[node.name])), node.name) for node in seen]
    with localcontext(prec=digits):
        return total(sorted(ranks), priors)
