"""UAI models and evidence, in the standard and as other programs write them."""

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.cli.findings import gather
from pgmstudio.errors import BadRows, FileError, TooLarge
from pgmstudio.formats import losses, read, uai
from pgmstudio.formats.files import parse
from pgmstudio.model import edits
from tests.fields import log_weights, random_field, square
from tests.formats.test_fuzz import refusals

HEAD = "BAYES 3 2 2 2 3\n"
ROOTS = "2 .2 .8 2 .4 .6 8 "
STANDARD = f"{HEAD}1 0\n1 1\n3 0 1 2\n{ROOTS}.1 .9 .2 .8 .3 .7 .4 .6"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (STANDARD, ""),
        ("# note\r\n" + STANDARD.lower().replace(" ", "\t\r\n"), ""),
        (f"{HEAD}1 0 1 1 3 2 0 1 {ROOTS}.1 .2 .3 .4 .9 .8 .7 .6", ""),
        (f"{HEAD}1 0 1 1 3 0 1 2 {ROOTS}.1 .3 .2 .4 .9 .7 .8 .6", "as pgmpy writes"),
        (f"{HEAD}1 0   # a\n1 1   # b\n3 0 1 2   # c\n{ROOTS}.1 .9 .3 .7 .2 .8 .4 .6", "as aGrUM writes"),
        (f"{HEAD}1 0 # a\n1 1 # b\n3 0 1 2 # c\n{ROOTS}.1 .9 .2 .8 .3 .7 .4 .6", "If aGrUM wrote"),
    ],
)
def test_dialects_give_one_model_and_guesses_are_told(text, told):
    opened = parse(text.encode())
    assert (opened.network["2"].parents, opened.network["2"].states) == (("0", "1"), ("0", "1"))
    assert opened.network["2"].distribution.rows[:, 0].tolist() == [0.1, 0.2, 0.3, 0.4]
    assert [told in sentence for sentence in opened.omitted] == [True] * bool(told)


def test_tables_that_add_up_either_way_are_pointed_out():
    text = b"BAYES 2 3 3 2 1 0 2 0 1 3 .2 .3 .5 9 .1 .2 .7 .7 .1 .2 .2 .7 .1"
    assert "both in the standard order" in parse(text).omitted[0]


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (STANDARD[:-3], FileError, "ends in table 2, after 7 of its 8"),
        (STANDARD + " 1", FileError, "Line 5: “1” follows the last"),
        (STANDARD.replace(".9", "0,9"), FileError, "Line 5: “0,9” in table 2 is not a number"),
        (STANDARD.replace(".9", ".5"), BadRows, "“2” for 0 = 0, 1 = 0 adds up to 0.6"),
        (STANDARD.replace("0 1 2", "0 1 3"), FileError, "Line 4: There is no variable 3"),
        (STANDARD.replace("1 1", "1 0"), FileError, "change the first word to MARKOV"),
        ("MARKOV 1 2 1 1 0 2 -1 1", FileError, "table 0: A weight must be"),
        ("MARKOV 1 2 1 1 0 3 1 1 1", FileError, "said to have 3 numbers"),
        ("MARKOV 1 999999999 0", TooLarge, "states in all"),
    ],
)
def test_faults_are_named(text, error, message):
    with pytest.raises(error, match=message):
        parse(text.encode())


def test_constants_and_repeated_scopes_all_count():
    net = uai.loads(b"MARKOV 2 2 3 3 0 1 0 1 0 1 5 2 1 2 2 3 4")
    assert np.exp(pgm.compile(net).log_partition()) == pytest.approx(5 * 11 * 3)


@pytest.mark.parametrize("seed", range(10))
def test_fields_come_back_with_the_same_weights(seed):
    net = edits.add_node(random_field(seed, spread=200, zeros=0.2), "late")
    back = uai.loads(uai.dumps(net))
    assert np.array_equal(log_weights(back), log_weights(net))
    assert all(sentence.startswith("Changed: names") for sentence in losses(net, "a.uai"))
    assert losses(back, "a.uai") == []


def test_mutated_fields(tmp_path):
    assert 20 < refusals(uai.dumps(square()), 200, tmp_path) < 200


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2 0 1 2 0", {"A": "1", "C": "0"}),
        ("1\r\n2 0 1 2 0\r\n", {"A": "1", "C": "0"}),
        ("2\n0 1\n2 0", {"A": "1", "C": "0"}),
        ("1 3 1", {"D": "1"}),
        ("1\n1 3 1", {"D": "1"}),
        ("0", {}),
        ("1\n0", {}),
        ("2\n0\n1 2 0", "has 2 cases"),
        ("2 0 1", "announces 2 findings"),
        ("1 4 0", "no variable 4"),
        ("1 0 2", "no state 2"),
    ],
)
def test_evidence(text, meant, tmp_path):
    (path := tmp_path / "a.evid").write_text(text)
    if isinstance(meant, dict):
        assert gather(square(), None, [path]) == meant
    else:
        with pytest.raises(FileError, match=meant):
            gather(square(), None, [path])


@pytest.mark.parametrize("name", ["bnpp_grid3x3", "bnpp_network", "jt_Promedus_34"])
def test_published_marginals(shared, name):
    path = shared / "corpus/uai" / f"{name}.uai"
    net = pgm.load(path)
    beliefs = pgm.query(net, gather(net, None, [path.with_suffix(".uai.evid")]))
    ours = [len(beliefs), *(x for each in beliefs.values() for x in (len(each), *each.values()))]
    published = np.array(path.with_suffix(".uai.MAR").read_text().split()[1:], float)
    assert len(published) - len(ours) in (0, 1)
    assert ours == pytest.approx(published[-len(ours) :], abs=1e-5)


@pytest.mark.parametrize("name", ["bnpp_asia", "merlin_ChestClinic"])
def test_two_dialects_of_asia(shared, name):
    assert pgm.query(pgm.load(shared / "corpus/uai" / f"{name}.uai"))["7"]["0"] == pytest.approx(0.4359706)


def test_without_comments_the_standard_order_is_taken():
    # Rows add up in any order of the parents, so aGrUM's file without its comments is a sound standard one.
    opened = parse(f"{HEAD}1 0\n1 1\n3 0 1 2\n{ROOTS}.1 .9 .3 .7 .2 .8 .4 .6".encode())
    assert opened.network["2"].distribution.rows[:, 0].tolist() == [0.1, 0.3, 0.2, 0.4]


def test_what_agrum_writes(tmp_path):
    gum, path = pytest.importorskip("pyagrum"), str(tmp_path / "a.uai")
    gum.initRandom(1)
    directed = gum.fastBN("a;b[3];c[4];d;e[3];c->d;a->d;b->d;e->a;c->a")
    field = gum.fastMRF("a;b[3];c[4];d;d--b--a;c--a;b--c")
    for model, save, engine in (
        (directed, gum.saveBN, gum.LazyPropagation),
        (field, gum.saveMRF, gum.ShaferShenoyMRFInference),
    ):
        save(model, path)
        ours, theirs = pgm.query(read(path).network), engine(model)
        theirs.makeInference()
        for index in model.nodes():
            assert ours.vector(str(index)) == pytest.approx(theirs.posterior(index).toarray(), abs=1e-5)
