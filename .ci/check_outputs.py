"""Opens folders of results in xarray, GDAL and Chromium. Usage: check_outputs.py DIR..."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import xarray

# The policy blocks any request and reports it. The script then measures what was drawn.
PROBE = """<head>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'nonce-probe'">
<script nonce="probe">
const requests = [];
addEventListener("securitypolicyviolation", event => requests.push(event.blockedURI));
addEventListener("load", () => setTimeout(() => {
  const drawn = [...document.querySelectorAll("figure > svg")].map(svg =>
    svg.getBoundingClientRect().height > 50 &&
    [...svg.querySelectorAll("svg > svg > *")].some(mark => mark.getBBox().width > 10));
  const overflows = document.documentElement.scrollWidth > innerWidth;
  document.title = JSON.stringify({requests, drawn, overflows});
}, 200));
</script>"""


def main_variable(grid: Path) -> str:
    return "sen" if grid.stem == "trends" else "zone"


def check_grid(grid: Path) -> None:
    """The NetCDF file must hold the zones or the slopes of the table that has its name."""
    with grid.with_suffix(".csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    data = xarray.open_dataset(grid)
    name = main_variable(grid)
    assert int(data[name].count()) == len(rows)
    for row in rows[::25]:
        value = data[name].sel(lat=float(row["lat"]), lon=float(row["lon"]))
        if "period" in row:
            value = value.where(data.first_year == int(row["period"][:4]), drop=True)
        assert abs(value - float(row[name] or 0)) < 1e-6


def gdal(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert "ERROR" not in done.stderr, done.stderr
    return done.stdout


def check_with_gdal(folder: Path) -> None:
    for grid in folder.glob("*.nc"):
        layer = f"NETCDF:{grid}:{main_variable(grid)}"
        assert "geoTransform" in json.loads(gdal("gdalinfo", "-json", layer))
    for table in folder.glob("*.csv"):
        assert "Feature Count: 0" not in gdal("ogrinfo", "-so", "-al", str(table))
    for shapes in folder.glob("*.geojson"):
        query = f"select min(ST_IsValid(geometry)) as valid from {shapes.stem}"
        assert "= 1" in gdal("ogrinfo", "-q", "-dialect", "sqlite", "-sql", query, str(shapes))


def render(html: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        page.write_text(html.replace("<head>", PROBE, 1), encoding="utf-8")
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--disable-background-networking",
            "--disable-component-update",
            "--window-size=500,900",
            "--virtual-time-budget=5000",
            "--dump-dom",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = ["chromium", *flags, f"--user-data-dir={scratch}/profile", page.as_uri()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    return json.loads(re.findall(r"<title>(.*?)</title>", done.stdout)[0])


def check_report(folder: Path) -> None:
    html = (folder / "report.html").read_text(encoding="utf-8")
    figures = len(list(folder.glob("*.svg")))
    found = render(html)
    assert figures and found == {"requests": [], "drawn": [True] * figures, "overflows": False}
    # The probe itself must notice a request.
    assert render(html.replace("</body>", '<img src="elsewhere.png"></body>'))["requests"]
    print(f"The report draws {figures} figures and asks for nothing.")


if __name__ == "__main__":
    for results in map(Path, sys.argv[1:]):
        for netcdf in results.glob("*.nc"):
            check_grid(netcdf)
        check_with_gdal(results)
        check_report(results)
