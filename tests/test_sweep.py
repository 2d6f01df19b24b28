"""A quick slice of the sweep."""

import sweep


def test_random_studies_give_a_report_or_a_refusal(tmp_path):
    reports = [sweep.run(seed, tmp_path) for seed in range(20)]
    assert sum(reports) >= 10
