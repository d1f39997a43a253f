"""What commands and tabs are called where the model is undirected."""

#: The text and the tooltip, by the key of a command or the title of a tab.
FIELD_WORDS = {
    "add-child": ("Add linked variable", "Add a variable that is linked to this one"),
    "connect": ("Draw link", "Link this to another. With several selected, join the last to the others"),
    "next-arc": ("Select next link", "Step through a variable's links and factors"),
    "arrange": ("Arrange", "Lay the model out, with linked variables near each other"),
    "copy": ("Copy", "Copy variables, with the links among them, and notes"),
    "duplicate": ("Duplicate", "Add a copy of the selection"),
    "edit-table": ("Edit weights", "Type the weights of the selected variable, link or factor (potential)"),
    "factorisation": ("Factorisation", "The model as a product of its potentials"),
    "trails": ("Paths between two variables", "See how a finding passes, or what separates them"),
    "light-blanket": ("Markov blanket", "Light up the selected variable's neighbours"),
    "light-connected": (
        "Connected, given the findings",
        "Light up what the findings do not separate from it",
    ),
    "Table": ("Table", "The weights of the variable, link or factor (its potential)"),
    "Graph": ("Graph", "What the links say: neighbours, paths and separation"),
}
