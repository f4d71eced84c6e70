"""`clquirks exec --capture` turns a program's launches into launch files."""

import stat
import struct

import pytest

from applications import MAD_SAT, RUSTICL, build_application, only_driver
from product import POCL, clquirks


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    folder = tmp_path_factory.mktemp("application")
    application = build_application(folder, "-lOpenCL")
    env = only_driver(POCL, folder)

    def run(out, source, options="", launches=1, threads=1, **more):
        command = [application, source, options, launches, threads]
        return clquirks("exec", "--no-fixes", "--capture", out, "--", *command, env=env, **more)

    return run


def test_check_finds_the_kernel_that_a_driver_gets_wrong(capture, tmp_path):
    out = tmp_path / "captures"
    assert "captured 1 launch in" in capture(out, MAD_SAT).stderr
    (data,) = out.glob("*.raw")
    assert struct.unpack("4q", data.read_bytes()) == (2, -1, 1 - 2**63, 2)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (out, *out.iterdir())] == [0o700, 0o600, 0o600]
    clquirks("check", out, "--driver", POCL)
    done = clquirks("check", out, "--driver", POCL, "--driver", RUSTICL, env={"RUSTICL_ENABLE": "llvmpipe"}, expect=1)
    assert "differs" in done.stdout


def test_a_launch_stands_alone_with_its_types_and_headers(capture, tmp_path):
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers" / "types.h").write_text("typedef REAL real;\n")
    source = '#include "types.h"\nkernel void k(global real* data, int launch) { data[0] = launch; }'
    capture("captures", source, "-I headers -D REAL=float2", cwd=tmp_path)
    (text,) = (file.read_text() for file in (tmp_path / "captures").glob("*.cl"))
    assert "arg_out: 0 buffer float2[4] compare" in text and "arg_in: 1 int 0" in text
    assert "build_options: -D REAL=float2\n" in text and "typedef REAL real;" in text


def test_equal_launches_are_one_and_a_kernel_has_few(capture, tmp_path):
    told = capture(tmp_path, MAD_SAT, launches=50, threads=4).stderr
    assert len(list(tmp_path.glob("*.cl"))) == 8
    assert "not captured: k: it has more than 8 distinct launches" in told


def test_the_disk_is_bounded(tmp_path):
    source = MAD_SAT + "//" + "x" * 60000
    script = 'for n in $(seq 3); do "$0" "$1" "-D N=$n" 8 1; done'
    application = build_application(tmp_path, "-lOpenCL")
    flags = ["--no-fixes", "--capture", tmp_path / "out", "--capture-limit", 1]
    told = clquirks("exec", *flags, "--", "sh", "-c", script, application, source, env=only_driver(POCL, tmp_path)).stderr
    assert 2**19 < sum(file.stat().st_size for file in (tmp_path / "out").iterdir()) <= 2**20
    assert "not captured: k: it does not fit within --capture-limit" in told
