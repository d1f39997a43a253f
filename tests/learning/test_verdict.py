from pgmstudio.learning.validation.metrics import Share
from pgmstudio.learning.validation.verdict import rate_in_full


def test_an_interval_near_certainty_shows_both_its_ends():
    assert rate_in_full(Share(9980, 10000)).endswith("interval 99.7–99.9%)")
    assert rate_in_full(Share(81, 263)).endswith("interval 26–37%)")
