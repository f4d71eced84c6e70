"""A program that knows nothing of clquirks, and the drivers that it runs on."""

import shutil
import subprocess

from product import POCL, SOURCE

RUSTICL = POCL.with_name("rusticl.icd")

# 2 * -1 - LONG_MAX, which the distribution's Rusticl wraps around.
MAD_SAT = "kernel void k(global long* data, int launch) { data[0] = mad_sat(data[0], data[1], data[2]); }"
RIGHT = f"{-(2**63)}\n"


def build_application(folder, *options):
    source = SOURCE / "tests" / "fixtures" / "application.c"
    subprocess.run(["cc", "-pthread", source, *options, "-o", folder / "application"], check=True)
    return folder / "application"


def only_driver(driver, folder):
    """The variables under which a program sees this driver alone, and a cache of its own."""
    vendors = folder / driver.stem
    vendors.mkdir(exist_ok=True)
    shutil.copy(driver, vendors)
    return {"OCL_ICD_VENDORS": f"{vendors}/", "XDG_CACHE_HOME": str(folder / "cache"), "RUSTICL_ENABLE": "llvmpipe"}
