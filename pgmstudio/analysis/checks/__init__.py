"""The expectations that are saved with a model: drafting, running and wording them."""
