"""What the scripts need of a bare system."""

import shutil
from pathlib import Path

from tools import ROOT, run


def test_packages_are_installed_with_no_python_unless_a_module_is_needed():
    """Against a mock of apt, which installs whatever it is asked for but Python."""
    Path("bin").mkdir()
    for name in ("bash", "dirname", "readlink", "env", "grep", "sleep"):
        Path("bin", name).symlink_to(shutil.which(name))
    for name, text in {"sudo": 'exec "$@"', "apt-get": 'echo "$*" >>calls'}.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{text}\n")
        Path("bin", name).chmod(0o755)
    bare = {"PATH": str(Path("bin").resolve()), "GRAZE_PYTHON": "absent"}
    lines = 'set -euo pipefail; source "$0"; install_missing "$1"'
    command = ("bash", "-c", lines, ROOT / "scripts/setup.sh")
    run(*command, "command:cmake|cmake||", env=bare)
    assert "--no-install-recommends cmake" in Path("calls").read_text()
    assert (
        "python3-scipy" in run(*command, "python:scipy|python3-scipy||", env=bare, status=2).stderr
    )
