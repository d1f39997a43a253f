from dataclasses import replace

import pytest

from pgmstudio.errors import StudioError
from pgmstudio.formats import xmlbif
from pgmstudio.formats.reading import Reading
from tests.formats.models import rain

TEXT = xmlbif.dumps(rain()).decode()


def read(text, doctype=""):
    return xmlbif.loads(text.replace("<BIF ", doctype + "<BIF ").encode(), Reading())


def test_a_letter_beyond_the_declared_encoding_is_named_as_the_cause():
    with pytest.raises(StudioError, match="does not fit the encoding"):
        read(TEXT.replace("UTF-8", "US-ASCII").replace("Rain", "Fièvre"))


def test_inline_dtd_entities_and_namespace_are_ordinary():
    doctype = '<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*><!ENTITY g "Garden">]>'
    assert read(TEXT.replace("Garden", "&g;").replace('"0.3"', '"0.3" xmlns="urn:x"'), doctype) == rain()


@pytest.mark.parametrize("doctype", ['[<!ENTITY g SYSTEM "{}">]', 'SYSTEM "{}"'])
def test_external_entities_are_not_fetched(tmp_path, doctype):
    (other := tmp_path / "other.txt").write_text("Garden")
    with pytest.raises(StudioError, match="outside this file"):
        read(TEXT.replace("Garden", "&g;"), f"<!DOCTYPE BIF {doctype.format(other.as_uri())}>")


@pytest.mark.parametrize("seed", ["text", "<PROPERTY/>"])
def test_entity_expansion_is_bounded(seed):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    with pytest.raises(StudioError, match="limit"):
        read(TEXT.replace("Garden", "&e9;"), f'<!DOCTYPE BIF [<!ENTITY e0 "{seed}">{entities}]>')


def test_a_move_in_another_program_wins_over_our_finer_position():
    net = rain().with_nodes([replace(rain()["Rain"], position=(40.25, 20.0))])
    assert read(xmlbif.dumps(net).decode().replace("(40, 20)", "(7,8)"))["Rain"].position == (7, 8)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.2 0.8", "0.2 0.6", "Line 24: The row of “Wet” for Rain = no adds up to 0.8"),
        ("0.2 0.8", "0.2", "3 numbers but needs 4. It stops at the row for Rain = no"),
        ("<GIVEN>Rain</GIVEN>", "<GIVN>Rain</GIVN>", "Line 26: .*Did you mean “GIVEN”"),
        ("<GIVEN>Rain", "<GIVEN>rain", "Did you mean “Rain”"),
        ("<FOR>Wet</FOR>", "", "needs one <FOR> but has none"),
        ("</TABLE>", "", r"Line \d+, column \d+: The XML is broken: mismatched tag"),
        ('"nature"', '"natur"', "“Rain” is of type “natur”.*Did you mean “nature”"),
        ('"0.3"', '"0.5"', "XMLBIF 0.5"),
        ("</NETWORK>", "<PROBABILITY/></NETWORK>", "XMLBIF 0.2"),
        ("pgmstudio_title", "pgmstudio_later", "“later” is unknown"),
        ('"Wet grass"', '"Wet', "pgmstudio_title of “Wet” is damaged"),
        ("Garden", "<a>" * 101, "nested more than 100"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_named(old, new, message):
    with pytest.raises(StudioError, match=message):
        read(TEXT.replace(old, new, 1))
