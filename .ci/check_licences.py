"""Fails if a dependency can be had only under a licence that is not permissive."""

import re
import subprocess
import sys

PERMISSIVE = {
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}


def is_permissive(expression: str) -> bool:
    """Evaluates an SPDX expression from its innermost brackets out."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(inner[0], "MIT" if is_permissive(inner[1]) else "other")
    choices = re.split(r" OR |/", expression)
    return any({part.strip() for part in choice.split(" AND ")} <= PERMISSIVE for choice in choices)


def main() -> None:
    command = "cargo tree --workspace --all-features --edges no-dev --prefix none --format {l}|{p}"
    lines = set(subprocess.check_output(command.split(), text=True).splitlines()) - {""}
    refused = sorted(line for line in lines if not is_permissive(line.split("|")[0]))
    if refused:
        sys.exit("\n".join(["These licences are not on the list:", *refused]))
    print("All dependencies are permissively licensed.")


if __name__ == "__main__":
    main()
