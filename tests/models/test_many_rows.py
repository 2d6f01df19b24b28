"""Many rows are worked in blocks and threads, and give what few would."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from support import near, simulated

import logitreport as lr
from logitreport.data import threads
from logitreport.models import hypotheses
from logitreport.stats import standardize
from logitreport.stats.alike import pooled_rows

DATA = simulated(900, 5).assign(w=lambda d: 1 + d.index % 3, grade=lambda d: d["y"] + (d["x"] + d.index % 5 > 3))


@pytest.mark.parametrize(
    ("outcome", "options"),
    [
        ("y", {"weights": "w"}),
        ("y", {"kind": "modified-poisson"}),
        ("y", {"survey_weights": "w"}),
        ("grade", {"kind": "ordinal"}),
        ("grade", {"kind": "linear"}),
    ],
)
def test_blocks_and_threads_change_nothing(monkeypatch, outcome, options):
    def numbers():
        model = lr.fit(f"{outcome} ~ x + z * group", DATA, **options)
        tables = (model.effects(), model.term_tests(), model.linearity(), model.s_curves())
        return np.concatenate([np.nan_to_num(each.select_dtypes("number").to_numpy(float)).ravel() for each in tables])

    whole = numbers()
    monkeypatch.setattr(threads, "_MANY_ROWS", 10)
    monkeypatch.setattr(hypotheses, "_BLOCK", 250)
    monkeypatch.setattr(standardize, "_BLOCK", 250)
    assert numbers() == near(whole, 1e-6)


@given(st.integers(0, 99), st.floats(0.01, 3), st.floats(-4, 4), st.sampled_from([special.expit, stats.norm.cdf]))
def test_pooled_rows_give_the_mean_of_all(seed, spread, shift, mean):
    rng = np.random.default_rng(seed)
    eta, shares = spread * rng.standard_t(5, 3000), rng.dirichlet(np.ones(3000))
    columns = np.array([eta**0, eta, rng.normal(size=3000)])
    points, sizes, sums = pooled_rows(eta, shares, columns)
    assert len(points) < 2000
    assert mean(points + shift) @ sizes == near(mean(eta + shift) @ shares, 5e-6)
    assert mean(points + shift) @ sums == pytest.approx(columns @ (mean(eta + shift) * shares), abs=1e-5)
