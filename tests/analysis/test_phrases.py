from dataclasses import replace

import pytest

import pgmstudio as pgm
from pgmstudio.analysis.roles import likely_faults
from pgmstudio.analysis.wording.chance import spoken
from pgmstudio.analysis.wording.phrases import clause, hypothesis
from pgmstudio.model import Node, Table


@pytest.mark.parametrize(
    ("label", "state", "words"),
    [
        ("Fever", "Yes", "fever is present"),
        ("Night sweats", "False", "the answer to “Night sweats” is no"),
        ("John calls", "True", "the answer to “John calls” is yes"),
        ("Low-output error", "True", "low-output error is present"),
        ("X-ray", "Clear", "X-ray is clear"),
        ("Tuberculosis", "no", "tuberculosis is absent"),
        ("Murphy sign", "Positive", "Murphy sign is positive"),
        ("Glasgow coma scale", "Low", "Glasgow coma scale is low"),
        ("Smoker", "yes", "the answer to “Smoker” is yes"),
        ("Visit to Asia", "no", "the answer to “Visit to Asia” is no"),
        ("Printer is on", "True", "the answer to “Printer is on” is yes"),
        ("Vaccinated", "No", "the answer to “Vaccinated” is no"),
        ("Won't start", "Yes", "the answer to “Won't start” is yes"),
        ("No spark", "No", "the answer to “No spark” is no"),
        ("Tank empty", "Yes", "the answer to “Tank empty” is yes"),
    ],
)
def test_a_finding_reads_as_people_say_it(label, state, words):
    assert clause(Node(label, (state, "other"), (), Table([0.5, 0.5])), state) == words


def test_spoken_chances_have_two_digits_and_never_round_to_certainty():
    assert [spoken(p) for p in (0.38, 0.977, 0.044, 0.9962, 1)] == ["38%", "98%", "4.4%", "99.6%", "100%"]


def node_with(name, states, **details):
    return Node(name, tuple(states), (), Table.placeholder([len(states)]), **details)


def test_a_single_character_is_an_answer_only_beside_its_opposite():
    assert clause(node_with("Sex", "FM"), "F") == "sex is F"
    assert clause(node_with("Fever", "FT"), "F") == "fever is absent"
    assert hypothesis(node_with("Grade", "0123"), ["1"]) == "Grade (1)"
    assert hypothesis(node_with("Type", "12"), ["1"]) == "Type (1)"
    assert hypothesis(node_with("Fever", "01"), ["1"]) == "Fever"


def test_states_are_judged_and_shown_by_their_labels():
    flu = node_with("Disease", ["State0", "State1", "State2"])
    flu = replace(flu, state_titles={"State0": "None", "State1": "Flu", "State2": "Cold"})
    result = pgm.diagnose(pgm.compile(pgm.Network((flu,))))
    assert {line.label: line.states for line in result.diagnoses} == {"Flu": ("State1",), "Cold": ("State2",)}


def test_a_label_that_tells_nothing_leaves_the_meaning_to_the_name():
    tumour = node_with("Tumour", ["absent", "small", "large"], state_titles={"absent": "Nothing seen"})
    assert likely_faults(tumour) == ("small", "large")
