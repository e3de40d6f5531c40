"""How often repeated measures find a group × time effect that is not there, on synthetic data.

python -m tests.benchmarks.repeated_rates [runs]
"""

import sys
from contextlib import suppress

import numpy as np
import pandas as pd

import mvlr_engine as mvlr
from tests.benchmarks.error_rates import led_by_the_card

TIMES = np.arange(4)
COVARIANCE = np.outer(1 + 0.6 * TIMES, 1 + 0.6 * TIMES) * 0.85 ** np.abs(TIMES[:, None] - TIMES)
MODEL = mvlr.Model(list("abcd"), ["group"], within={"time": list("1234")})
SCENARIOS = {
    "4 and 4 subjects": ((4, 4), 1, False, {}),
    "10 and 10": ((10, 10), 1, False, {}),
    "10 and 30, the small group with twice the spread": ((10, 30), 2, False, {}),
    "The same, with HC3 errors": ((10, 30), 2, False, {"standard_errors": "HC3"}),
    "30 and 30, a third dropping out by their scores": ((30, 30), 1, True, {}),
    "The same, imputed": ((30, 30), 1, True, {"missing": "impute"}),
}
COLUMNS = ("Assuming sphericity", "Huynh-Feldt", "Pillai", "The one test", "Led by the headline", "Any follow-up")


def one_run(random, sizes, spread, dropping, keys):
    group = np.repeat([0, 1], sizes)
    scores = random.multivariate_normal(0 * TIMES, COVARIANCE, len(group)) * np.where(group, 1, spread)[:, None]
    if dropping:
        scores[random.logistic(size=len(group)) < scores[:, 1] * (0.5 + 2 * group) - 1, 2:] = np.nan
    data = pd.DataFrame(scores, columns=MODEL.responses).assign(group=np.where(group, "q", "p"))
    analysis = mvlr.analyze(data, MODEL.changed(**keys))
    led = analysis
    with suppress(mvlr.Refusal):  # the window takes back a remedy that is refused
        led = led_by_the_card(analysis)
    p = [np.nan if keys else analysis.table("repeated_measures")[key][2] for key in ("p", "hf_p", "pillai_p")]
    p += [
        analysis.table("repeated_tests")["p"][2],
        1 if led.warning().sentences else led.table("repeated_tests")["p"][2],
    ]
    p += [analysis.table("repeated_interactions")["p"].min()]
    return np.where(np.isnan(p), np.nan, np.less(p, 0.05))


if __name__ == "__main__":
    print(f"| Subjects | {' | '.join(COLUMNS)} |\n|{'---|' * (1 + len(COLUMNS))}")
    for name, scenario in SCENARIOS.items():
        random = np.random.default_rng(0)
        rates = pd.DataFrame(one_run(random, *scenario) for _ in range(int((*sys.argv, 500)[1]))).mean()
        print(f"| {name} | {' | '.join('' if np.isnan(rate) else f'{100 * rate:.0f}' for rate in rates)} |", flush=True)
