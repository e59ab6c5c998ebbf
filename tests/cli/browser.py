"""Using a page in a headless Chromium or Chrome. Without one that works, the test is skipped."""

import html
import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from tools import run

BROWSERS = ("chromium", "google-chrome", "google-chrome-stable", "chromium-browser")


def dump_command(browser, text, *flags):
    Path("alone.html").write_text(text)
    return (
        browser,
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        *["--no-sandbox"] * (os.geteuid() == 0),
        *flags,
        "--dump-dom",
        Path("alone.html").resolve().as_uri(),
    )


def fault_of(browser):
    """Tried on a page of its own, so that a fault of the report is never taken for the browser's.

    Ubuntu's is a snap, which has another temporary folder, or a stub that asks for the snap.
    """
    command = dump_command(browser, "<script>document.title = 6 * 7</script>")
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{browser} cannot run ({type(error).__name__})"
    if done.returncode:
        said = done.stderr.strip().partition("\n")[0]
        return f"{browser} cannot run ({said or f'exit status {done.returncode}'})"
    if "<title>42</title>" not in done.stdout:
        return f"{browser} cannot read a page in the temporary folder, as a snap cannot"
    return None


@cache
def find_browser():
    """The first that works, or None and why."""
    faults = []
    for browser in filter(shutil.which, BROWSERS):
        if not (fault := fault_of(browser)):
            return browser, None
        faults.append(fault)
    return None, "; ".join(faults) or "neither Chromium nor Google Chrome is on the PATH"


def use_in_chromium(report, actions, *flags):
    """What the script `actions` leaves in the title, as JSON."""
    browser, fault = find_browser()
    if not browser:
        pytest.skip(f"needs a browser: {fault}")
    page = run(*dump_command(browser, report.read_text() + actions, *flags)).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", page)[1]))
