"""What the first command installs, and the check that it needs no compiler."""

import shutil
import subprocess
import zipfile

import pytest

import wheels
from support import ROOT


def add_wheel(folder, version, tag):
    with zipfile.ZipFile(folder / f"turbo-{version}-{tag}.whl", "w") as wheel:
        about = f"turbo-{version}.dist-info"
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: turbo\nVersion: {version}\n"
        )
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")


def test_a_pin_that_has_no_wheel_for_some_system_is_named_with_it(tmp_path, capsys):
    add_wheel(tmp_path, 1, "py3-none-any")
    for system in (
        "manylinux_2_17_x86_64",
        "manylinux_2_17_aarch64",
        "macosx_11_0_arm64",
        "win_amd64",
    ):
        add_wheel(tmp_path, 2, f"cp311-abi3-{system}")
    add_wheel(tmp_path, 2, "cp312-abi3-win_arm64")
    arguments = [
        "--no-config",
        "--no-index",
        "--find-links",
        str(tmp_path),
        str(tmp_path / "pins.txt"),
    ]
    (tmp_path / "pins.txt").write_text("turbo==1")
    wheels.main(arguments)
    assert "need no compiler" in capsys.readouterr().out
    (tmp_path / "pins.txt").write_text("turbo==2")
    with pytest.raises(SystemExit, match="turbo") as refusal:
        wheels.main(arguments)
    assert [line for line in refusal.value.code.splitlines() if line.startswith("For Python")] == [
        *(f"For Python {python} on an Intel Mac:" for python in wheels.PYTHONS),
        "For Python 3.11 on Windows on Arm:",
    ]


@pytest.mark.parametrize(
    ("target", "with_tools"), [("serve", False), ("book", False), ("lab", True), ("test", True)]
)
def test_the_site_does_not_wait_for_the_test_tools(tmp_path, target, with_tools):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    commands = subprocess.check_output(["make", "--dry-run", target], cwd=tmp_path, text=True)
    assert "--constraint .venv/pins.txt -e ." in commands
    assert ("-r requirements.txt" in commands) == with_tools
