"""Programs from Debian, unmodified, under `clquirks exec`."""

import os
import subprocess

import pytest

from applications import RUSTICL, only_driver
from product import CLQUIRKS, FULL, POCL, SOURCE

pytestmark = pytest.mark.skipif(not FULL, reason="ci/full installs the programs")

PYTHON = "/usr/bin/python3"
FILTERS = "format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl,hwdownload,format=yuv420p"
FFMPEG = ["ffmpeg", "-v", "error", "-init_hw_device", "opencl=d", "-filter_hw_device", "d", "-f", "lavfi", "-i"]
FFMPEG += ["testsrc=size=322x242:d=0.2", "-vf", FILTERS, "-f", "md5", "-"]
PROGRAMS = {
    "pyopencl": [PYTHON, SOURCE / "tests" / "fixtures" / "arrays.py"],
    "ffmpeg": FFMPEG,
    "clFFT": ["sh", "-c", "clFFT-client -x 256 -p 1 | grep PASS"],
    "CLBlast": ["sh", "-c", "clblast_test_xaxpy | grep 'test(s)'"],
}

SAMPLING = """
import numpy as np, pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
source = '''kernel void k(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, at + 1));
}'''
image = cl.image_from_array(context, np.arange(24, dtype=np.float32).reshape(2, 3, 4), 4)
out = cl.Image(context, cl.mem_flags.WRITE_ONLY, image.format, shape=(3, 2))
sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
cl.Program(context, source).build().k(queue, (3, 2), None, out, image, sampler).wait()"""


@pytest.fixture(scope="module", autouse=True)
def installed():
    subprocess.run([SOURCE / "ci" / "install-packages", "programs"], check=True)


def under_exec(command, *flags):
    return [CLQUIRKS, "exec", *flags, "--", *command]


def output(command, env):
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_fix_leaves_the_results_alone(name, tmp_path):
    env = only_driver(POCL, tmp_path) | {"PYOPENCL_NO_CACHE": "1"}
    hooked, plain = output(under_exec(PROGRAMS[name], "--fix", "*"), env), output(PROGRAMS[name], env)
    assert (hooked.returncode, hooked.stdout) == (0, plain.stdout) and plain.stdout and "clquirks: on pocl" in hooked.stderr


def test_programs_that_fail_on_a_recorded_driver_work_under_exec(tmp_path):
    """Rusticl 22.3 has no default device."""
    env = only_driver(RUSTICL, tmp_path)
    for command, failure in (
        ([PYTHON, "-c", "import pyopencl; print(pyopencl.Context().devices)"], "DEVICE_NOT_FOUND"),
        (["sh", "-c", "clinfo | grep -A1 'FromType.*DEFAULT'"], "No devices found"),
    ):
        plain, mended = output(command, env), output(under_exec(command), env)
        assert failure in plain.stdout + plain.stderr and failure not in mended.stdout + mended.stderr
        assert mended.returncode == 0 and "used the fix first-device-as-default" in mended.stderr


def test_images_and_samplers_are_captured(tmp_path):
    env = only_driver(POCL, tmp_path) | {"PYOPENCL_NO_CACHE": "1"}
    output(under_exec([PYTHON, "-c", SAMPLING], "--no-fixes", "--capture", tmp_path / "launches"), env)
    (launch,) = (tmp_path / "launches").glob("*.cl")
    shifted = " ".join(str(value) for pixel in (4, 5, 5, 4, 5, 5) for value in range(4 * pixel, 4 * pixel + 4))
    launch.write_text(launch.read_text().replace(" compare", f" {shifted}"))
    checked = output([CLQUIRKS, "check", launch], env)
    assert checked.returncode == 0 and "right" in checked.stdout, checked.stdout + checked.stderr
