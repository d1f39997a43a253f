"""Graph scores against their definitions and a peer, and searches against enumeration and the rules."""

import math
from collections import Counter
from graphlib import TopologicalSorter
from itertools import combinations, pairwise, permutations
from threading import Event

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmstudio.errors import ModelError, StudioError
from pgmstudio.learning.counting import condensed, count_family
from pgmstudio.learning.structure import warming
from pgmstudio.learning.structure.scores import Scorer
from pgmstudio.learning.structure.search import hill_climb, order_search
from pgmstudio.model.knowledge import Knowledge
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Cancelled

SEEDS = st.integers(0, 2**32)
NAMES = "abcdefg"
both_searches = pytest.mark.parametrize("search", [hill_climb, order_search])


def related_rows(seed, sizes, rows=600):
    """Each column is mostly the larger of two earlier ones."""
    random = np.random.default_rng(seed)
    codes = np.array([random.integers(size, size=rows) for size in sizes], np.int32)
    for node in range(2, len(sizes)):
        follows = random.random(rows) < 0.7
        codes[node, follows] = codes[random.integers(node, size=2)].max(axis=0)[follows] % sizes[node]
    return codes


def by_definition(codes, weights, sizes, child, parents, score, strength):
    cells, rows = Counter(), Counter()
    for case, weight in zip(codes.T, weights, strict=True):
        if weight:
            cells[tuple(case[parents]), case[child]] += weight
            rows[tuple(case[parents])] += weight
    combinations = math.prod(sizes[parent] for parent in parents)
    if score == "bic":
        fit = sum(cases * math.log(cases / rows[row]) for (row, _), cases in cells.items())
        return fit - math.log(sum(weights)) / 2 * combinations * (sizes[child] - 1)
    of_row, of_cell = strength / combinations, strength / combinations / sizes[child]
    return sum(math.lgamma(of_row) - math.lgamma(of_row + cases) for cases in rows.values()) + sum(
        math.lgamma(of_cell + cases) - math.lgamma(of_cell) for cases in cells.values()
    )


@settings(deadline=None)
@given(
    SEEDS,
    st.lists(st.sampled_from([1, 2, 2, 3, 5, 32, 40, 100_000]), min_size=1, max_size=7),
    st.sampled_from(["bic", "bdeu"]),
    st.sampled_from([None, 1, 0.37]),
)
def test_scores_equal_their_definitions(seed, sizes, score, unit):
    codes, random = related_rows(seed, sizes, 200), np.random.default_rng(seed)
    weights = np.ones(200) if unit is None else random.integers(9, size=200) * float(unit)
    scorer = Scorer(Observations(codes, None if unit is None else weights), sizes, score, 2.5)
    for _ in range(4):
        child, *parents = random.permutation(len(sizes))[: 1 + random.integers(len(sizes))].tolist()
        expected = by_definition(codes, weights, sizes, child, parents, score, 2.5)
        assert scorer.local(child, parents) == pytest.approx(expected, rel=1e-12, abs=1e-8)


@settings(deadline=None)
@given(
    SEEDS,
    st.lists(st.sampled_from([1, 2, 3, 5, 32, 40]), min_size=1, max_size=4),
    st.sampled_from([0, 1, 0.37]),
    st.sampled_from([0, 0.2, 1]),
)
def test_tables_count_the_rows_that_show_the_family(seed, sizes, unit, blank):
    codes, random = related_rows(seed, sizes, 200), np.random.default_rng(seed)
    codes[random.random(codes.shape) < blank] = -1
    weights = random.integers(9, size=200) * float(unit)
    merged = condensed(Observations(codes, weights))
    for _ in range(3):
        family = random.permutation(len(sizes))[: 1 + random.integers(len(sizes))].tolist()
        expected, shown = np.zeros([sizes[node] for node in family]), codes[family].min(axis=0) >= 0
        np.add.at(expected, tuple(codes[family][:, shown]), weights[shown])
        assert np.allclose(count_family(merged, sizes, family), expected)


def test_a_discount_leaves_the_full_price_alone():
    scorer = Scorer(Observations(related_rows(0, [2, 3, 2])), [2, 3, 2])
    cheap = scorer.discounted(0.5).local(2, [0, 1])
    assert cheap - scorer.local(2, [0, 1]) == pytest.approx(6 * math.log(600) / 4)


def test_waiting_for_the_compiler_can_be_cancelled(monkeypatch):
    compiled = Event()
    monkeypatch.setattr(warming, "_threads", {})
    monkeypatch.setattr(warming, "order_search", lambda *_: compiled.wait(10))

    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        warming.warm_up("order", cancel)
    assert warming.is_warming()
    compiled.set()
    warming.warm_up("order", lambda _: None)
    assert not warming.is_warming()


def test_sixty_parents_need_no_table():
    sizes = [4] * 61
    codes, parents = np.tile(related_rows(0, sizes, 100), 2), list(range(1, 61))
    codes[0, :50] = 0
    expected = by_definition(codes, [1] * 200, sizes, 0, parents, "bdeu", 1)
    assert Scorer(Observations(codes), sizes, "bdeu").local(0, parents) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("score", ["bic", "bdeu"])
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_scores_equal_pgmpys(score):
    peer, pandas = pytest.importorskip("pgmpy.estimators"), pytest.importorskip("pandas")
    sizes = [2, 3, 4, 2, 3]
    codes = related_rows(1, sizes, 5000)
    frame = pandas.DataFrame(codes.T, columns=list("abcde")).astype("category")
    theirs = peer.BIC(frame) if score == "bic" else peer.BDeu(frame, equivalent_sample_size=1)
    scorer = Scorer(Observations(codes), sizes, score)
    for child, parents in (0, []), (2, [0, 1]), (4, [0, 1, 2, 3]):
        expected = theirs.local_score(NAMES[child], [NAMES[parent] for parent in parents])
        assert scorer.local(child, parents) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("codes", "options", "cause"),
    [
        ([[0, -1]], {}, "gaps"),
        ([[]], {}, "no cases"),
        ([[0]], {"score": "aic"}, "bic or bdeu"),
        ([[0]], {"strength": 0}, "above 0"),
    ],
)
def test_what_cannot_be_scored_is_refused(codes, options, cause):
    with pytest.raises(StudioError, match=cause):
        Scorer(Observations(np.array(codes, np.int8)), [2], **options)


@pytest.mark.parametrize("seed", range(8))
def test_the_default_finds_the_best_of_all_graphs(seed):
    sizes = [2, 3, 2, 3, 2]
    scorer = Scorer(Observations(related_rows(seed, sizes, 2000)), sizes)

    def best_family(child, before):
        sets = (parents for count in range(len(before) + 1) for parents in combinations(before, count))
        return max(scorer.local(child, parents) for parents in sets)

    best = max(
        sum(best_family(n, order[:i]) for i, n in enumerate(order)) for order in permutations(range(5))
    )
    assert scorer.total(order_search(scorer, Knowledge().bound(NAMES[:5]))) == pytest.approx(best, abs=1e-6)


@st.composite
def knowledge(draw):
    order = draw(st.permutations(NAMES))
    required = draw(st.lists(st.sampled_from(list(combinations(order, 2))), max_size=4, unique=True))
    forbidden = draw(st.sets(st.sampled_from(list(permutations(NAMES, 2))), max_size=10)) - set(required)
    tiered, cut = [name for name in order if draw(st.booleans())], draw(st.integers(0, 4))
    least = max(Counter(child for _, child in required).values(), default=0)
    limit = draw(st.none() | st.integers(least, least + 2))
    return Knowledge(required, sorted(forbidden), [tiered[:cut], tiered[cut:]], limit)


@both_searches
@settings(deadline=None, max_examples=40)
@given(SEEDS, knowledge(), st.sampled_from(["bic", "bdeu"]))
def test_knowledge_is_kept_from_any_start(search, seed, known, score):
    sizes, random = [2, 3, 2, 2, 3, 1, 2], np.random.default_rng(seed)
    scorer, rules = Scorer(Observations(related_rows(seed, sizes)), sizes, score), known.bound(NAMES)
    place = random.permutation(7)
    start = tuple(
        tuple(p for p in range(7) if place[p] < place[c] and random.random() < 0.4) for c in range(7)
    )
    reports = []
    found = search(scorer, rules, start=start, seed=seed, on_best=lambda *report: reports.append(report))
    for graph, value in [*reports, (found, reports[-1][1])]:
        arcs = {(NAMES[p], NAMES[child]) for child, parents in enumerate(graph) for p in parents}
        TopologicalSorter(dict(enumerate(graph))).prepare()
        assert set(known.required) <= arcs and not arcs & set(known.forbidden)
        assert not any(parent in known.tiers[1] and child in known.tiers[0] for parent, child in arcs)
        assert known.max_parents is None or max(map(len, graph)) <= known.max_parents
        assert value == pytest.approx(scorer.total(graph), abs=1e-6)
    assert reports[0][0] == rules.nearest(start)
    assert all(earlier[1] < later[1] for earlier, later in pairwise(reports))


def test_a_start_that_keeps_the_rules_is_taken_whole():
    start = ((), (0,), (0, 1))
    assert Knowledge(required=[("a", "b")]).bound("abc").nearest(start) == start
    assert Knowledge(required=[("c", "a")]).bound("abc").nearest(start) == ((2,), (0,), ())


@both_searches
@settings(deadline=None, max_examples=20)
@given(SEEDS, st.permutations(range(7)))
def test_the_order_of_columns_does_not_matter(search, seed, shuffled):
    sizes = np.array([2, 3, 2, 2, 3, 2, 2])
    codes = related_rows(seed, sizes)
    codes[6] = codes[5]

    def arcs(columns):
        names = [NAMES[column] for column in columns]
        graph = search(Scorer(Observations(codes[columns]), sizes[columns]), Knowledge().bound(names), seed=3)
        return {(names[parent], names[child]) for child, parents in enumerate(graph) for parent in parents}

    assert arcs(list(shuffled)) == arcs(list(range(7)))


@both_searches
def test_a_search_reports_and_can_be_stopped(search):
    scorer, rules = Scorer(Observations(related_rows(0, [2] * 7)), [2] * 7), Knowledge().bound(NAMES)
    fractions = []
    search(scorer, rules, progress=fractions.append)
    assert fractions == sorted(fractions) and 0 <= fractions[0] < fractions[-1] <= 1

    def stop(fraction):
        if fraction > 0.4:
            raise Cancelled

    with pytest.raises(Cancelled):
        search(scorer, rules, progress=stop)


@both_searches
def test_identifiers_make_no_huge_table(search):
    codes = np.tile(np.arange(3000, dtype=np.int32), (3, 1))
    assert search(Scorer(Observations(codes), [3000] * 3, "bdeu"), Knowledge().bound("abc")) == ((), (), ())


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"required": ["ab"], "forbidden": ["ab"]}, "both required and forbidden"),
        ({"required": ["ab", "bc", "ca"]}, "loop"),
        ({"required": ["aa"]}, "loop"),
        ({"required": ["ba"], "tiers": [["a"], ["b"]]}, "from tier 2 back to tier 1"),
        ({"tiers": [["a"], ["a"]]}, "both tier 1 and tier 2"),
        ({"required": ["ac", "bc"], "max_parents": 1}, "more required parents"),
        ({"max_parents": -1}, "below 0"),
        ({"forbidden": ["az"]}, "“z” is not among"),
    ],
)
def test_contradictions_are_named(said, cause):
    with pytest.raises(ModelError, match=cause):
        Knowledge(**said).bound("abc")
