"""Check that a file of pins installs without a compiler on every system that the book supports.

`make pins` runs this. Any further arguments go to uv.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

SYSTEMS = {
    "Linux": "x86_64-manylinux_2_28",
    "Linux on Arm": "aarch64-manylinux_2_28",
    "an Intel Mac": "x86_64-apple-darwin",
    "an Arm Mac": "aarch64-apple-darwin",
    "Windows": "x86_64-pc-windows-msvc",
    "Windows on Arm": "aarch64-pc-windows-msvc",
}
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# It has no wheel there, and where it finds no compiler its source installs as plain Python.
FROM_SOURCE = {("Windows on Arm", "3.11"): ["--no-binary", "pyyaml"]}


def fault(system, python, arguments):
    """What uv has against the pins there, or None."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-deps"]
    command += ["--python", sys.executable]  # or uv would download each of those Pythons
    command += ["--python-platform", SYSTEMS[system], "--python-version", python]
    command += ["--only-binary", ":all:", *FROM_SOURCE.get((system, python), ()), *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"For Python {python} on {system}:\n{run.stderr}" if run.returncode else None


def main(arguments):
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda place: fault(*place, arguments), product(SYSTEMS, PYTHONS))
        faults = list(filter(None, found))
    if faults:
        cure = "Hold the package back under [tool.uv] in pyproject.toml, and run this again."
        sys.exit("\n".join([*faults, cure]))
    print(f"The pins need no compiler on {len(SYSTEMS)} systems, with Python {', '.join(PYTHONS)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
