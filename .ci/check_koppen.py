"""Compares the Köppen classes of a zones.csv with a calculation in pandas from AEMET's own files.

Usage: check_koppen.py FOLDER_OF_MONTHLY_FILES DIR
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

APRIL_TO_SEPTEMBER = np.isin(np.arange(1, 13), range(4, 10))


def koppen(heat: np.ndarray, rain: np.ndarray) -> str:
    """Table 2 of Beck et al. (2018), as a list of conditions of which the first that holds wins."""
    is_northern = heat[APRIL_TO_SEPTEMBER].mean() >= heat[~APRIL_TO_SEPTEMBER].mean()
    in_summer = APRIL_TO_SEPTEMBER == is_northern
    summer, winter = rain[in_summer], rain[~in_summer]
    share = summer.sum() / rain.sum()
    threshold = 2 * heat.mean() + (0 if share < 0.3 else 28 if share > 0.7 else 14)
    dry_summer = summer.min() < min(40, winter.max() / 3)
    dry_winter = winter.min() < summer.max() / 10

    def first(*choices: tuple[bool, str]) -> str:
        return next(letters for holds, letters in choices if holds)

    arid = first((heat.mean() >= 18, "h"), (True, "k"))
    season = first(
        (dry_winter and (not dry_summer or share > 0.5), "w"), (dry_summer, "s"), (True, "f")
    )
    warmth = first(
        (heat.max() >= 22, "a"), ((heat > 10).sum() >= 4, "b"), (heat.min() < -38, "d"), (True, "c")
    )
    return first(
        (rain.sum() < 5 * threshold, "BW" + arid),
        (rain.sum() < 10 * threshold, "BS" + arid),
        (heat.min() >= 18 and rain.min() >= 60, "Af"),
        (heat.min() >= 18 and rain.min() >= 100 - rain.sum() / 25, "Am"),
        (heat.min() >= 18, "Aw"),
        (heat.max() <= 0, "EF"),
        (heat.max() <= 10, "ET"),
        (heat.min() > 0, "C" + season + warmth),
        (True, "D" + season + warmth),
    )


def class_of_file(path: Path, years: range) -> tuple[str, str]:
    table = pd.read_csv(path, sep=";", encoding="latin-1", dtype=str)
    texts = table[["Año", "Mes", "T.Med.", "Prec.total"]].replace("Ip", "0")
    numbers = texts.apply(lambda column: pd.to_numeric(column.str.replace(",", ".")))
    by_month = numbers[numbers["Año"].isin(years)].groupby("Mes")[["T.Med.", "Prec.total"]]
    is_enough = len(by_month) == 12 and by_month.count().min(axis=None) >= 3
    return table["Indicativo"][0], koppen(*by_month.mean().to_numpy().T) if is_enough else ""


def main(files: Path, results: Path) -> None:
    settings = json.loads((results / "summary.json").read_text(encoding="utf-8"))["settings"]
    years = range(int(settings["from"][:4]), int(settings["to"][:4]) + 1)
    expected = dict(class_of_file(path, years) for path in files.glob("*.gz"))
    zones = pd.read_csv(results / "zones.csv", dtype=str, keep_default_na=False)
    found = dict(zip(zones["id"], zones["koppen"], strict=True))
    assert found == expected, {id: own for id, own in found.items() if own != expected[id]}
    classes = [own for own in found.values() if own]
    print(f"{len(classes)} stations have the same Köppen class, of {len(set(classes))} that occur.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
