from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmstudio.limits import MAX_FORMULA_LENGTH, MAX_NESTING
from pgmstudio.model.arrays import adds_up
from pgmstudio.model.formulas.phrases import gates
from pgmstudio.model.formulas.phrases import tests_of as offered
from pgmstudio.model.formulas.results import work_out
from pgmstudio.model.formulas.scope import Variable
from pgmstudio.model.formulas.tokens import FormulaError
from tests.model.formulas.plant import PUMP, numbers, plant, rows

THREE = "(A is failed, B is failed, Pump C is failed)"
SCOPE = plant("yes")["Out"].distribution.scope


def each_row(rule):
    return [rule(SimpleNamespace(**row)) for row in rows()]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (f"at least 2 of {THREE}", lambda r: r.a + r.b + r.c >= 2),
        (f"2 out of 3 {THREE}", lambda r: r.a + r.b + r.c >= 2),
        (f"AT MOST 1 OF {THREE}", lambda r: r.a + r.b + r.c <= 1),
        (f"exactly N of {THREE}", lambda r: r.a + r.b + r.c == r.n),
        (f"none of {THREE} or all{THREE}", lambda r: r.a == r.b == r.c),
        (f"any of {THREE} and count{THREE} < N", lambda r: 0 < r.a + r.b + r.c < r.n),
        ("a == FAILED || b = failed && !power", lambda r: r.a or (r.b and not r.p)),
        ("not A is failed and [Pump C] <> 'working'", lambda r: not r.a and r.c),
        ("“first pump” is not working xor Power", lambda r: r.a != r.p),
        ("Temp > 80 and Valve = stuck", lambda r: r.t == "hot" and r.v == "stuck"),
        ("20 <= Temp < 80", lambda r: r.t == "warm"),
        ("Temp is not between 20 and 80", lambda r: r.t != "warm"),
        ("Valve not in (open, shut) or N in (0,2)", lambda r: r.v == "stuck" or r.n != 1),
        ("A = B", lambda r: r.a == r.b),
        ("failed = A and Power is true", lambda r: r.a and r.p),
        ("N / 10 + 0.2 = 0.3", lambda r: r.n == 1),
        ("N != 0 and 2 / N = 2", lambda r: r.n == 1),
        ("Power", lambda r: r.p),
        ("no when A is failed", lambda r: not r.a),
        ("chance(N * 25%)", lambda r: r.n / 4),
        ("chance(2^-N * 2^3^0 / 2 + -1^2 + 1)", lambda r: 2.0**-r.n),
        ("no with chance 1 - exp(-N)", lambda r: np.exp(-r.n)),
        ("if Power then yes with chance 0.9 else no", lambda r: 0.9 * r.p),
        ("chance(if N = 0 then 0 else 1 / N)", lambda r: r.n and 1 / r.n),
        ("chance(min(1, max(N, 0.5), sum(N, 0.25)))", lambda r: min(1, r.n + 0.25)),
        ("if Temp is warm then chance(midpoint(Temp) / 100) else false", lambda r: (r.t == "warm") / 2),
    ],
)
def test_the_chance_of_yes_in_every_row(text, rule):
    assert numbers(plant(text))[..., 0].ravel() == pytest.approx(np.array(each_row(rule), float), abs=1e-15)


@pytest.mark.parametrize(
    ("text", "states", "details", "rule"),
    [
        (
            "if Temp > 80 and Valve = stuck then High\nelse if Power then Low else Normal",
            ("Low", "Normal", "High"),
            {},
            lambda r: 2 if (r.t, r.v) == ("hot", "stuck") else int(not r.p),
        ),
        (f"count{THREE}", ("3", "2", "1", "0"), {}, lambda r: 3 - r.a - r.b - r.c),
        ("N * 0.1 + 0.7", ("a", "b"), {"intervals": ((None, 0.8), (0.8, None))}, lambda r: int(r.n > 0)),
        ("round(N / 2)", ("0", "1", "2"), {}, lambda r: int(r.n > 0)),
        ("A if Power else B", PUMP[::-1], {}, lambda r: 1 - (r.a if r.p else r.b)),
    ],
)
def test_the_state_in_every_row(text, states, details, rule):
    table = numbers(plant(text, states, **details)).reshape(-1, len(states))
    assert (table == np.eye(len(states))[each_row(rule)]).all()


def test_chances_among_three_states():
    net = plant("a with chance 50% else b with chance 0.2 else c", ("a", "b", "c"))
    assert np.allclose(numbers(net), [0.5, 0.1, 0.4])


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("Valv is open", "Valv", "Did you mean “Valve”"),
        ("Valve is stuk", "stuk", "Did you mean “stuck”"),
        ("faild if Power", "faild", "Did you mean “failed”"),
        ("failed if A", "A", "Say which state of “A”"),
        ("A is failed", "A is failed", "Say which state of “Out”"),
        ("failed if Temp > 50", "Temp > 50", "When Temp is warm: .* part of the interval"),
        ("failed if Temp + 1 > 81", "Temp", "midpoint"),
        ("failed if upper(Temp) > 1", "upper(Temp)", "When Temp is hot: .* no finite value"),
        ("failed if Valve > 1", "Valve", "not a number"),
        ("failed if N", "N", "Say which state"),
        ("failed if N + 1", "N + 1", "not a condition"),
        ("failed with chance 1 / (N - 1)", "N - 1", "When N is 1: This divides by zero"),
        ("failed with chance 1 / (0.3 - 0.1 - 0.2)", "0.3 - 0.1 - 0.2", "divides by zero"),
        ("failed with chance N", "N", "When N is 2: “N” gives 2, but a chance"),
        ("failed with chance 0,5", "0,5", "decimals with a point"),
        ("failed with chance max(N, 0,5)", "0,5", "decimals with a point"),
        ("failed if Valve is open or shut", "shut", "is one of"),
        ("failed if Power is no or yes", "yes", "is one of"),
        ("0.9", "0.9", "with chance"),
        ("Valve", "Valve", "When Valve is open: “Out” has no state"),
        (f"failed if 2 out of 4 {THREE}", "4", "the list has 3"),
        (f"failed if at least 4 of {THREE}", "4", "from 0 to 3"),
        ("failed if (Power", "", "Expected “\\)”, but the formula ends"),
        ("failed if 'Power", "'Power", "closing"),
        ("__import__('os')", "__import__", "no function"),
        ("A.states", ".", "means nothing"),
    ],
)
def test_an_error_has_its_place_and_cause(text, place, message):
    with pytest.raises(FormulaError, match=message) as caught:
        plant(text, PUMP)
    assert text[slice(*caught.value.span)] == place


def test_readings_say_what_was_taken_as_true():
    readings = " ".join(plant("Power and Temp > 80")["Out"].distribution.readings)
    for words in ("it is “Yes”", "True gives “yes”", "on the cut point", "does not use “A”"):
        assert words in readings
    for exact in ("Temp >= 80", "Temp < 80"):
        assert "cut point" not in " ".join(plant(exact)["Out"].distribution.readings)


@pytest.mark.parametrize(
    "text",
    [
        *(
            piece * 10 * MAX_NESTING + "1"
            for piece in ("(", "-", "not ", "2^", "abs(", "if ", "1 if 1 else ")
        ),
        "1" + "%" * 10 * MAX_NESTING,
        "(" * 90 + "1" + "^1*1+1<1 and 1 or 1)" * 90,
        "1" * (MAX_FORMULA_LENGTH + 1),
    ],
    ids=lambda text: text[:8],
)
def test_limits(text):
    with pytest.raises(FormulaError, match=r"nested|limit"):
        work_out(text, SCOPE)


def test_long_and_deep_formulas_below_the_limits_work():
    for text in (
        "+".join("1" * 2000) + "=2000",
        "any(" * 97 + "yes" + ")" * 97,
        "if no then no else " * 300 + "yes",
    ):
        assert (work_out(text, SCOPE).probabilities[..., 0] == 1).all()


def test_too_much_work_is_refused():
    scope = tuple(Variable(f"P{index}", ("yes", "no")) for index in range(25))
    with pytest.raises(FormulaError, match="the limit"):
        work_out(" or ".join(each.name for each in scope[:-1]), scope)


LEAVES = st.sampled_from(
    ["A", "B", "N", "Temp", "Power", "Valve", "failed", "yes", "no", "0", "1", "80", "1e999"]
)
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("and", "or", "xor", "is", "is not", "<", ">=", "+", "/", "^", "if")),
    *(f"{name}({{}})" for name in ("not", "-", "ln", "round", "chance", "midpoint")),
    *("(if {} then {} else {})", "({} with chance {})", "({} with chance {} else {})", "{} in ({}, {})"),
    *("at least 1 of ({}, {})", "count({}, {})", "min({}, {})"),
]
TREES = st.recursive(LEAVES, lambda part: st.builds(str.format, st.sampled_from(FORMS), part, part, part))
SOUP = st.lists(LEAVES | st.sampled_from(" ".join(FORMS).replace("(", " ( ").split())).map(" ".join)


@settings(max_examples=400)
@given(TREES | SOUP | st.text())
def test_any_text_gives_a_table_or_an_error_with_a_place(text):
    try:
        table = work_out(text, SCOPE).probabilities
    except FormulaError as error:
        assert 0 <= error.span[0] <= error.span[1] <= len(text)
    else:
        assert table.min() >= 0 and adds_up(table).all()


@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=3, max_size=3, unique=True))
def test_any_name_can_be_written(names):
    parent = Variable(names[0], tuple(names[1:]))
    scope = parent, Variable("Out", tuple(names[:2]))
    for text in gates(scope).values():
        assert work_out(text, scope).probabilities.tolist() in ([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    assert work_out(offered(parent)[1], (parent, SCOPE[-1])).probabilities.tolist() == [[1, 0], [0, 1]]


def test_ready_made_gates_count_the_faulty_parents():
    pumps = [("OK", "Faulty"), ("Yes", "No"), ("Stuck", "Normal", "Leaking")]
    scope = (
        *(Variable(f"Pump {at}", each) for at, each in enumerate(pumps)),
        Variable("Lost", ("Yes", "No")),
    )
    faulty = np.add.outer(np.add.outer([0, 1], [1, 0]), [1, 0, 1])
    for text, least in zip(gates(scope).values(), (1, 3, 2), strict=True):
        assert (work_out(text, scope).probabilities[..., 0] == (faulty >= least)).all()
