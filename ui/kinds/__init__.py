"""The Table tab for nodes whose numbers are given by a gate, a formula or another kind."""
