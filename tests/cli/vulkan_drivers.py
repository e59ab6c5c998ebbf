"""SwiftShader, and drivers that pass it off as hardware."""

import glob
import json
import os
from pathlib import Path

import pytest
from tools import BUILD, shared_object

FILE_NAME = "libvk_swiftshader.so"


def swiftshader_file():
    """Skips the test where there is none, or the plug-in was not built."""
    if not (BUILD / "lib/graze/swiftshader.so").exists():
        pytest.skip("the Vulkan plug-ins need libvulkan-dev and glslang-tools")
    named = os.environ.get("GRAZE_SWIFTSHADER")
    places = [named] if named else glob.glob("/usr/lib*/chromium*") + glob.glob("/opt/google/*")
    for place in map(Path, places):
        for path in (place, place / FILE_NAME):
            if path.is_file():
                return path
    return pytest.skip("SwiftShader needs chromium-common, Google Chrome or GRAZE_SWIFTSHADER")


def need_swiftshader():
    swiftshader_file()
    return "--plugin=swiftshader"


def with_devices(*devices):
    """An environment in which Vulkan's loader finds only these, each a name and a type."""
    # A copy, as the loader would keep the plug-in from loading the original afresh.
    Path("wrapped.so").write_bytes(swiftshader_file().read_bytes())
    manifests = []
    for index, (name, kind) in enumerate(devices):
        flags = (f"-DNAME={json.dumps(name)}", f"-DTYPE=VK_PHYSICAL_DEVICE_TYPE_{kind}", "-ldl")
        library = shared_object("tests/plugins/pretend_gpu.c", f"device-{index}.so", *flags)
        driver = {"library_path": library, "api_version": "1.3.0"}
        manifests.append(Path(f"device-{index}.json").resolve())
        manifests[-1].write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    listed = ":".join(map(str, manifests)) or str(Path("none.json").resolve())
    return {
        "VK_ICD_FILENAMES": listed,
        "VK_DRIVER_FILES": listed,
        "WRAPPED_DRIVER": str(Path("wrapped.so").resolve()),
        # Mesa's layer reorders the devices, and talks to the display.
        "NODEVICE_SELECT": "1",
        "GRAZE_GPU": "",
    }
