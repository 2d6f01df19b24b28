"""Many rare levels take a shorter way to the same numbers."""

import numpy as np
import pytest
from support import near, simulated

import logitreport as lr
from logitreport.solver import sparse

DATA = simulated(240, 4).assign(code=lambda d: "c" + (np.sqrt(d.index) // 1.2).astype(int).astype(str))


@pytest.mark.parametrize(
    "options",
    [
        {"method": "firth"},
        {"subset": "code != 'c0' and code != 'c1'", "ci": "profile"},
        {"select": "backward", "keep": "code"},
    ],
)
def test_sparse_products_give_what_dense_ones_do(monkeypatch, options):
    def numbers():
        model = lr.fit("y ~ x + code", DATA, **options)
        table = model.coefficients()[["estimate", "std_error", "conf_low", "conf_high", "p_value"]].to_numpy()
        tests = [*model.term_tests()["statistic"], *model.linearity()["statistic"], model.bootstrap(10).auc]
        return model._analysis.fit.solved.problem.rows.sparse, np.append(table, tests)

    unused, dense = numbers()
    monkeypatch.setattr(sparse, "_WIDE", 1)
    monkeypatch.setattr(sparse, "_GAIN", 1)
    used, quick = numbers()
    assert used and not unused
    assert quick == near(dense, 1e-4)
