"""Private properties keep their spelling, or files that are already saved would lose what these hold."""

from pgmstudio.formats.files import parse

DNE = rb"""// ~->[DNET-1]->~
bnet Flu { node flu {
kind = NATURE; discrete = TRUE; states = (yes, no); parents = (); probs = (0.05, 0.95);
user U1 { pgmstudio_faults = "25cbfc4f [\"yes\"]"; pgmstudio_role = "25cbfc4f \"diagnosis\""; };
}; };"""
XDSL = b"""<smile version="1.0" id="Flu">
<properties><property id="pgmstudio">{"origin": [null, [-80, -44]]}</property></properties>
<nodes><cpt id="flu"><state id="yes"/><state id="no"/><probabilities>0.05 0.95</probabilities></cpt></nodes>
<extensions><genie name="Flu"><node id="flu"><position>20 20 140 68</position></node></genie></extensions>
</smile>"""


def test_user_fields_in_a_netica_file():
    opened = parse(DNE)
    node = opened.network["flu"]
    assert (node.faults, node.role, opened.omitted) == (("yes",), "diagnosis", ())


def test_the_origin_of_a_genie_drawing():
    opened = parse(XDSL)
    assert (opened.network["flu"].position, opened.omitted) == ((0, 0), ())
