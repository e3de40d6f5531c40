"""How often the report for a manager recommends, and how often it is then right, on synthetic data of known truth."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.stats import norm

from mvlr_engine import Model, analyze

RUNS, ROWS, LIMIT = 100, 40, 1.0
TERMS = ["a", "b", ["a", "a"]]
TRUTHS = {
    "The right model": lambda a, b: 4 * b - 4 * a**2,
    "A product is missing": lambda a, b: 4 * b - 4 * a**2 + 4 * a * b,
    "A weak effect": lambda a, b: b,
    "No effect": lambda a, b: 0 * b,
}


def main():
    for name, gain in TRUTHS.items():
        random, headings, chances = np.random.default_rng(0), Counter(), []
        for _ in range(RUNS):
            a, b = random.uniform(-1, 1, (2, ROWS))
            noise = random.normal(size=(2, ROWS))
            frame = pd.DataFrame({"a": a, "b": b, "gain": gain(a, b) + noise[0], "waste": 4 * b + noise[1]})
            model = Model(["gain", "waste"], TERMS, goals={"gain": "maximise"}, limits={"waste": [None, LIMIT]})
            analysis = analyze(frame, model)
            headings[heading := analysis.briefing(analysis.labels()).sections[0][0]] += 1
            if heading.startswith("Recommendation"):
                best = analysis.recommendation().best
                chances.append((best.chance, norm.cdf(LIMIT - 4 * best.point["b"])))
        print(name, *(f"\n  {count / RUNS:.0%} {heading}" for heading, count in headings.most_common()))
        if chances:
            print("  The chance of meeting the limit: said {:.1%}, true {:.1%}".format(*np.mean(chances, axis=0)))


if __name__ == "__main__":
    main()
