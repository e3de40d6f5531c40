"""The numbers that statistics programs show as dates or durations, by the name of their format."""

import re

import numpy as np

from mvlr_engine.dataset import SECONDS_PER_DAY
from mvlr_engine.support.arrays import Floats

_1582, _1960 = -141_428, -3_653  # where SPSS, and SAS and Stata, count from

_DURATIONS = {  # the formats, and their steps in a second
    "SPSS": ("[DM]?TIME", 1),
    "Stata": ("%-?t[cC][HhMSsAaPp][HhMmSsAaPp:._]+$", 1000),
    "SAS": (r"TIME|HHMM|MMSS|HOUR|TOD|NLTIM|\w+8601(T[MZ]|LZ)", 1),
}
_EVEN_STEPS = {  # the formats, their first day, and their steps in a day
    "SPSS": [("[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS", _1582, SECONDS_PER_DAY)],
    "Stata": [("%-?t[cC]", _1960, 1000 * SECONDS_PER_DAY), ("%-?t?d", _1960, 1)],
    "SAS": [
        (r"DATETIME|DATEAMPM|DT|MDYAMPM|NLDATM|EURDFDT|\w+8601(D[NTXZ]|LX)", _1960, SECONDS_PER_DAY),
        (r"DATE|DAY|DOWN|DDMM|MMDD|MMYY|MON|YY|YEAR|QTR|WEEK|WORDDAT|JUL|NLDATE|EURDF|\w+8601DA", _1960, 1),
    ],
}
_MONTHS_IN_STEP = {"m": 1, "q": 3, "h": 6, "y": 12, "w": 12}


def as_seconds(values: Floats, program: str, form: str) -> Floats | None:
    forms, steps = _DURATIONS[program]
    return values / steps if re.match(forms, form) else None


def as_days(values: Floats, program: str, form: str) -> Floats | None:
    """Days since 1970. A month, a quarter or the like becomes its first day."""
    for forms, first, steps in _EVEN_STEPS[program]:
        if re.match(forms, form):
            return (values + first * steps) / steps
    if not (period := re.match("%-?t([mqhyw])", form)):
        return None
    # Stata's weeks are 52 to the year, and its years are plain years.
    count, weeks = np.divmod(values - 1960 * (period[1] == "y"), 52 if period[1] == "w" else 1)
    months = np.nan_to_num(count * _MONTHS_IN_STEP[period[1]]).clip(-1e6, 1e6).astype("timedelta64[M]")
    days: Floats = (np.datetime64("1960-01") + months).astype("datetime64[D]").astype(float) + 7 * weeks
    return days
