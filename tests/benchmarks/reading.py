"""Reading files as offices export them, each beside the library that a programmer would use."""

from functools import partial

import numpy as np
import pandas as pd
import psutil
import pyreadstat

import mvlr_engine as mvlr
from mvlr_engine.preparation.edits import SetCell, prepare
from tests.benchmarks import peer
from tests.benchmarks.common import CORE, compare, in_turn, names, numeric_file, report
from tests.benchmarks.features import SIZES, mixed_file

SALES_MODEL = mvlr.Model(["amount", "margin"], ["units", "price", "discount"])
ENGLISH = "late parcel damaged refund asked customer happy called twice about the invoice and delivery was wrong fine"
RUSSIAN = "посылка опоздала клиент доволен звонил дважды про счёт и доставку возврат 配達 遅れ 返金 請求書 確認 済み"
# The first is the usual one. The others show that its speed is not owed to its particular forms.
OFFICES = {
    "day first, dollars": ("%d/%m/%Y %H:%M:%S", "${}", ".", ENGLISH, 0),
    "month first with PM, late slips": ("%m/%d/%Y %I:%M %p", "${}", ".", ENGLISH, 5),
    "decimal commas, euros, not Latin": ("%d.%m.%Y %H:%M", "{} €", ",", RUSSIAN, 0),
    "named months, pounds": ("%d %b %Y %H:%M:%S", "£{}", ".", ENGLISH, 0),
}


def sales_file(path, rows, moment, money, mark, words, slips):
    random = np.random.default_rng(5)
    marks = str.maketrans(".,", ",." if mark == "," else ".,")

    def written(values, digits, form="{}"):
        return [form.format(f"{value:,.{digits}f}".translate(marks)) for value in values]

    units, price, discount = random.integers(1, 40, rows), random.lognormal(4, 1, rows), random.uniform(0, 30, rows)
    times = pd.Timestamp("2021-01-01") + pd.to_timedelta(np.sort(random.integers(10**8, size=rows)), "s")
    phrases = random.choice(words.split(), (rows, 8)).tolist()
    frame = pd.DataFrame(
        {
            "order": [f"ORD-{serial:08}" for serial in random.permutation(rows)],
            "placed": times.strftime(moment),
            "region": random.choice(["North", "South", "East", "West"], rows),
            "units": units,
            "price": written(price, 2, money),
            "discount": written(discount, 1, "{}%"),
            "amount": written(units * price * (1 - discount / 100), 2, money),
            "margin": written(random.normal(20, 9, rows) - discount / 3, 2, "{}%"),
            "remark": [
                " ".join(each[:size]) for each, size in zip(phrases, random.integers(9, size=rows), strict=True)
            ],
        }
    )
    for name in ("placed", "amount", "margin"):
        frame.loc[random.integers(rows - rows // 10, rows, slips), name] = "see note"
    frame.to_csv(path, index=False, sep=";" if mark == "," else ",")


def _ours(path):
    analysis = mvlr.analyze(mvlr.read(path), SALES_MODEL)
    return [analysis.table(id) for id in CORE]


def _by_pandas(path, engine, moment, money, mark, _, slips):
    frame = pd.read_csv(path, sep=";" if mark == "," else ",", engine=engine)
    errors = "coerce" if slips else "raise"
    frame["placed"] = pd.to_datetime(frame.placed, format=moment, errors=errors)
    for name in ("price", "amount", "discount", "margin"):
        is_money = name in ("price", "amount")
        digits = frame[name].str.strip(money.format("") if is_money else "%")
        digits = digits.str.replace(".,"[mark == "."], "") if is_money else digits
        digits = digits.str.replace(",", ".") if mark == "," else digits
        frame[name] = (pd.to_numeric(digits, errors) if slips else digits.astype(float)) / (1 if is_money else 100)
    used = frame[["units", "price", "discount", "amount", "margin"]].dropna().to_numpy()
    return peer.core(np.column_stack([np.ones(len(used)), used[:, :3]]), used[:, 3:])


def text(folder):
    for place, (name, office) in enumerate(OFFICES.items()):
        if not (path := folder / f"sales-{place}.csv").exists():
            sales_file(path, 500_000, *office)
        peers = (partial(_by_pandas, path, engine, *office) for engine in ("c", "pyarrow"))
        ours, *theirs = in_turn(partial(_ours, path), *peers, repeats=3)
        compare(f"500,000 orders: {name}", ours, min(theirs), "pandas given the forms", 2)


def statistical(folder):
    for suffix in ("sav", "dta"):
        path = mixed_file(folder, SIZES[1], suffix)
        times = in_turn(partial(mvlr.read, path), partial(getattr(pyreadstat, f"read_{suffix}"), path), repeats=3)
        compare(f"300,000 mixed rows of {suffix}", *times, "pyreadstat", 1 / 1.3)


def reloads(folder):
    from tests.benchmarks.window import open_and_mark

    user = open_and_mark(numeric_file(folder, 60_000, ".csv"), names("y", 10), names("x", 20))
    memory = []
    for _ in range(30):
        user.window.files.reload()
        user.rest()
        memory.append(psutil.Process().memory_info().rss / 1e6)
    kept = (np.median(memory[-10:]) - np.median(memory[10:20])) / 10
    print(f"  Each reload of 60,000 × 30, after the first ten, keeps {kept:.1f} MB (aim 1 MB)", flush=True)


def growth(folder):
    small, large = in_turn(*(partial(mvlr.read, mixed_file(folder, rows, "xlsx")) for rows in SIZES), repeats=3)
    compare("300,000 mixed rows of xlsx", large, small, "30,000 rows", 1 / 11)
    path = mixed_file(folder, SIZES[1], "csv")
    corrections = [SetCell("batch", 2_999 * count, f"B{count}-checked") for count in range(100)]
    report("Replay 100 corrections to 300,000 IDs", *in_turn(partial(prepare, mvlr.read(path), corrections)), 1000)
