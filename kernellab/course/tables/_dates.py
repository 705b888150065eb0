"""A column of dates or times. All its cells must read in one form, and in only one."""

import datetime
import itertools
import re
from typing import Any

import pandas as pd

from ._cells import each, label
from ._messages import ask, few, holds
from ._settings import Settings
from ._strays import far_values

# What turns a time of day into its form; what each field of a date may be; their usual orders.
_CLOCK = {r"\d\d?:\d\d": "%H:%M", r"%M:\d\d": "%M:%S", r"%S\.\d+": "%S.%f"}
_CLOCK |= {r"%H(.*)[AaPp][Mm]$": r"%I\1%p", r"(%[MSf] ?)([-+]\d\d:?\d\d|Z)$": r"\1%z"}
_CODES = {r"\d{4}": "Y", r"\d\d": "dmy", r"\d": "dm", r"[A-Za-z]{3,9}": "bBaA"}
_ORDERS = re.compile(r"([aA]?(d[mbB]|[mbB]d)[yY]|[bB][yY]|Y[mbB]d?|mY) [-/., T年月日]*|ymd --.?")


def _forms(cell: str) -> list[str]:
    """Return each form that the cell's shape allows. pandas guesses too few of them."""
    if re.match(r"\d{4}-\d\d?-\d", cell):
        return ["ISO8601"]
    if re.fullmatch(r"\d+[.,]\d+", cell):  # 2021.5 is a number, unless a setting says otherwise
        return []
    shape = cell.replace("%", "%%")
    for written, code in _CLOCK.items():
        shape = re.sub(written, code, shape, count=1)
    date, *clock = re.split(r"(?=%[HI])", shape, maxsplit=1)
    marks, fields = (parts := re.split(r"(\d+|[A-Za-z]{2,})", date))[::2], parts[1:11:2]
    codes = ["".join(c for s, c in _CODES.items() if re.fullmatch(s, x)) for x in fields]
    orders = ("".join(order) for order in itertools.product(*codes) if order)
    usual = (order for order in orders if _ORDERS.fullmatch(f"{order} {''.join(marks)}"))
    days = ["".join(map("{}%{}".format, marks, order)) + marks[-1] for order in usual]
    return [day + "".join(clock) for day in (days if date else [""])]


def days(dates: pd.Series) -> pd.Series:
    return (dates - pd.Timestamp("1970")) / pd.Timedelta(days=1)


def _parsed(text: pd.Series, form: str) -> pd.Series:
    form = form.replace("ISO8601%z", "ISO8601")
    return pd.to_datetime(text, format=form, errors="coerce", utc=True).dt.tz_localize(None)


def _in_century(values: pd.Series, cells: pd.Series, last: int | None, problems: list[str]) -> Any:
    """Place years of two digits, which pandas puts in 1969 to 2068. Ask if any is in the future."""
    if last:
        return each(values, lambda x: x.replace(year=last - (last - x.year) % 100), values.dtype)
    if values.dt.year.max() > (now := datetime.date.today().year):
        lines = {f"If the latest is at most {y}": f"settings.last_year = {y}" for y in (now, 2068)}
        problems.append(ask(f"{holds(cells[values.dt.year > now])}: in which century?", lines))
    return values


def dates(cells: pd.Series, settings: Settings, problems: list[str], known: str = "") -> Any:
    """Return the dates and their form, or None if the column holds none. A model knows a form."""
    if cells.dtype.kind == "M" and known:
        return _parsed(cells, "ISO8601"), known
    text = each(cells, lambda x: x.isoformat() if isinstance(x, datetime.date) else label(x))
    sample = text.dropna().drop_duplicates().iloc[:: text.nunique() // 200 + 1]
    told = [form for form in (settings.date_format, known) if form]
    forms = [*dict.fromkeys(itertools.chain(told, *map(_forms, sample)))][:20]
    years = pd.DataFrame({form: _parsed(sample, form).dt.year for form in forms}, dtype=float)
    if not known and not ((years > 1500) & (years < 2200)).any(axis=1).mean() >= 0.5:
        return None
    fits = years.notna()
    told = [form for form in told if fits[form].any() or not fits.size][:1]
    read = {f: _parsed(text, f) for f in [*told, *fits.columns[fits.sum() == fits.sum().max()]]}
    best = [form for form in read if read[form].count() == max(x.count() for x in read.values())]
    order = re.findall("%[dm]", settings.date_format or "")  # it holds for other columns too
    told += [form for form in best if order and re.findall("%[dm]", form) == order]
    form, name = [*told, *best][0], [] if known else [cells.name]  # a model cannot drop a column
    values, lines = read[form], {f"For {f}": f"settings.date_format = {f!r}" for f in best}
    if len(odd := cells[cells.notna() & values.isna()].map(label)):
        why = f"{holds(odd)} among dates of the form {form}. Write them all in one way. If a "
        why += "spreadsheet has converted some, it may have swapped their days and months."
        gaps, lines = few(odd, 5), {} if form in best else lines
        problems.append(ask(why, lines, gaps=gaps, drop=name, categories=name))
    elif not told and not all(read[other].equals(values) for other in best):
        problems.append(ask(f"{holds(cells.dropna())}: which is the day (%d)?", lines))
    values = _in_century(values, cells, settings.last_year, problems) if "%y" in form else values
    zoned = [bool(re.search(r":\d\d.*(Z|[-+]\d\d:?\d\d)$", cell)) for cell in sample]
    if not all(zoned) and (any(zoned) or "%z" in known):
        problems.append(f"Some times in {cells.name!r} lack the time zone that others had. Add it.")
    if name and cells.name not in settings.keep:
        x = days(values)
        if len(odd := cells[x.isin(far_values(x))].map(label)):
            why = f"{holds(odd)}, far from all its other dates."
            problems.append(ask(why, gaps=few(odd, 5), keep=name))
    return values, "ISO8601%z" if form == "ISO8601" and any(zoned) else form
