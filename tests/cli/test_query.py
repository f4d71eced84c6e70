"""`clquirks query`, for columns, pasted dumps and local devices. The rules of inference have unit tests."""

import shutil
import subprocess

import pytest

from answers import FIXTURES, IDENTITIES, device, pocl, query, write_matrix
from product import CLQUIRKS, FINDINGS, POCL, SOURCE, all_probes, clquirks, recorded_matrices, run

DUMPS = FIXTURES / "dumps"
PLAIN = DUMPS / "plain.txt"


@pytest.fixture
def data(tmp_path):
    """PoCL on each side of the dumps' 4.0, and an emulated 4.0 that has every fault."""
    columns = [
        (pocl("3.1"), {"build.lasting": "crash", "build.mended": "fail", "build.sound": "pass"}),
        (pocl("5.0"), {"build.lasting": "fail", "build.mended": "pass", "build.sound": "pass"}),
        (pocl("4.0", emulated=True), {"build.lasting": "fail", "build.mended": "fail", "build.sound": "fail"}),
    ]
    return write_matrix(tmp_path / "data.json", columns)


def verdicts(answered):
    return [answered["answers"][f"build.{name}"]["answer"] for name in ("lasting", "mended", "sound")]


def test_each_column_of_a_matrix_is_answered(data):
    assert [verdicts(each) for each in query("--matrix", data)] == [
        ["affected", "affected", "unaffected"],
        ["affected", "unaffected", "unaffected"],
        ["unknown", "unknown", "unknown"],
    ]


def test_columns_that_share_an_id_are_each_answered(tmp_path):
    for name, status in (("avx2", "pass"), ("avx512", "fail")):
        record = pocl("3.1") | {"platform": "rusticl", "name": "llvmpipe", "instruction_set": f"x86_64-{name}"}
        write_matrix(tmp_path / f"{name}.json", [(record, {"build.x": status})])
    answered = query("--matrix", tmp_path)
    assert [each["answers"]["build.x"]["answer"] for each in answered] == ["unaffected", "affected"]
    assert answered[0]["id"] != answered[1]["id"]


def test_a_probe_that_no_matrix_holds_is_unknown(data):
    (answered,) = query("--matrix", data, "--device", "POCL-3.1")
    assert {answered["answers"][probe]["answer"] for probe in all_probes()} == {"unknown"}


def test_an_inference_names_its_evidence(data):
    choice = ("--matrix", data, "--clinfo", PLAIN, "--device", "portable")
    assert verdicts(query(*choice, "--unknown", "off")[0]) == ["affected", "unknown", "unknown"]
    (answered,) = query(*choice)
    assert verdicts(answered) == ["affected", "affected", "unknown"]
    mended = answered["answers"]["build.mended"]
    assert (mended["match"], mended["inferred"], mended["switch_on"]) == ("nearest-release", True, True)
    lasting = answered["answers"]["build.lasting"]
    assert (lasting["match"], lasting["inferred"]) == ("between-releases", True)
    assert [(each["driver_version"], each["status"]) for each in lasting["evidence"]] == [
        ("3.1", "crash"),
        ("5.0", "fail"),
    ]
    text = clquirks("query", *choice).stdout
    assert "inferred from an earlier and a later release (PoCL 3.1 on Ryzen: crash; PoCL 5.0 on Ryzen: fail)" in text
    assert "Do it another way. It worked on the measured driver." in text


def test_defines_are_a_line_for_each_device(data):
    arguments = ("query", "--matrix", data, "--defines", "--probe", "build.mended", "--probe", "build.sound")
    mended, sound = "-DCLQUIRKS_BUILD_MENDED=1", "-DCLQUIRKS_BUILD_SOUND=1"
    assert clquirks(*arguments).stdout.splitlines() == [mended, "", ""]
    assert clquirks(*arguments, "--unknown", "on").stdout.splitlines() == [mended, "", f"{mended} {sound}"]


def test_a_kernel_sees_the_defines(data, tmp_path):
    kernel = tmp_path / "k.cl"
    kernel.write_text("#if !CLQUIRKS_BUILD_LASTING || CLQUIRKS_BUILD_SOUND\n#error\n#endif\nkernel void k() {}\n")
    defines = clquirks("query", "--matrix", data, "--device", "pocl-5.0", "--defines").stdout.strip()
    assert "built" in clquirks("check", kernel, "--driver", POCL, "--options", defines).stdout


def test_identities_give_their_family_release_and_model(tmp_path):
    columns = [(device(f"d{i}", row), {}) for i, row in enumerate(IDENTITIES)]
    answered = query("--matrix", write_matrix(tmp_path / "m.json", columns))
    assert [(each["family"], each["release"] or "", each["model"]) for each in answered] == [
        (row["family"], row["release"], row["model"]) for row in IDENTITIES
    ]


@pytest.mark.parametrize("form", ["raw", "json", "amd", "listed"])
def test_a_quoted_paste_of_any_form_gives_the_clean_answer(data, form):
    lines = ["$ clinfo", "```", *(DUMPS / f"{form}.txt").read_text().splitlines(), "```"]
    paste = "\ufeff" + "".join(f"> {line}\r\n>\r\n" for line in lines)
    assert query("--matrix", data, "--clinfo", "-", input=paste) == query("--matrix", data, "--clinfo", PLAIN)


def test_a_dump_is_answered_from_its_own_figures(data):
    paste = "CL_PLATFORM_NAME : Apple\nDevice 1:\nCL_DEVICE_NAME : Xeon\nCL_DEVICE_MAX_WORK_GROUP_SIZE : 1\n"
    (answered,) = query("--matrix", data, "--clinfo", "-", input=paste)
    known = {probe: answer for probe, answer in answered["answers"].items() if answer["answer"] != "unknown"}
    assert list(known) == ["limits.work-group-size-above-one"]
    answer = known["limits.work-group-size-above-one"]
    assert (answer["answer"], answer["figures"]) == ("affected", {"CL_DEVICE_MAX_WORK_GROUP_SIZE": 1})


def test_figures_answer_as_their_probes_do_and_a_local_device_as_its_column(tmp_path):
    nothing = write_matrix(tmp_path / "nothing.json", [])
    (unmeasured,) = query("--matrix", nothing, "--driver", POCL)
    read = {probe: each["answer"] for probe, each in unmeasured["answers"].items() if each["match"] == "figures"}
    assert len(read) >= 4

    matrix = run(tmp_path / "out", "--driver", POCL, *(f"--probe={probe}" for probe in read))
    ran = {cell["probe"]: "affected" if cell["status"] in FINDINGS else "unaffected" for cell in matrix["results"]}
    assert read.items() <= ran.items()
    (local,) = query("--matrix", tmp_path / "out", "--driver", POCL)
    assert {probe: local["answers"][probe]["answer"] for probe in ran} == ran
    assert {local["answers"][probe]["match"] for probe in ran} == {"figures", "same-build"}


@pytest.mark.skipif(not shutil.which("clinfo"), reason="clinfo is not installed")
@pytest.mark.parametrize("form", ["--human", "--raw", "--json"])
def test_real_clinfo_describes_a_device_as_a_worker_does(tmp_path, form):
    shutil.copy(POCL, tmp_path)
    dump = subprocess.check_output(["clinfo", form], env={"OCL_ICD_VENDORS": f"{tmp_path}/"}, encoding="utf-8")
    (pasted,) = query("--clinfo", "-", input=dump)
    (local,) = query("--driver", POCL)
    assert pasted["answers"].keys() == local["answers"].keys()
    for probe, answer in local["answers"].items():
        assert [pasted["answers"][probe][key] for key in ("answer", "match")] == [answer["answer"], answer["match"]]


def test_the_installed_matrices_are_the_default_data(data, tmp_path):
    tree = tmp_path / "tree"
    for folder in ("bin", "share/clquirks/matrices"):
        (tree / folder).mkdir(parents=True)
    shutil.copy(CLQUIRKS, tree / "bin")
    (tree / "bin" / "clquirks-worker").symlink_to(CLQUIRKS.with_name("clquirks-worker"))
    shutil.copy(data, tree / "share/clquirks/matrices")
    own = write_matrix(tmp_path / "own.json", [(pocl("4.0"), {"build.own": "fail"})])

    def defines(*arguments):
        command = [tree / "bin" / "clquirks", "query", "--defines", "--clinfo", PLAIN, "--device=portable"]
        return subprocess.check_output([*command, "--probe=build.*", *arguments], encoding="utf-8").split()

    lasting, mended = "-DCLQUIRKS_BUILD_LASTING=1", "-DCLQUIRKS_BUILD_MENDED=1"
    assert defines() == [lasting, mended]
    assert defines("--unknown", "off") == [lasting]
    assert defines("--matrix", own) == ["-DCLQUIRKS_BUILD_OWN=1"]
    assert defines("--matrix", own, "--with-installed") == [lasting, mended, "-DCLQUIRKS_BUILD_OWN=1"]


def test_a_recorded_driver_is_answered_as_it_was_measured():
    def key(record):
        return record["id"].split("~")[0], record.get("instruction_set")

    def gravest_cells():
        """A matrix may hold several runs of a probe."""
        for matrix in recorded_matrices():
            rising = sorted(matrix["results"], key=lambda cell: cell["status"] in FINDINGS)
            yield from ((matrix["devices"][0], cell) for cell in {cell["probe"]: cell for cell in rising}.values())

    answered = {key(each): each["answers"] for each in query("--matrix", SOURCE / "ci" / "matrices")}
    for record, cell in gravest_cells():
        answer = answered[key(record)][cell["probe"]]
        if cell["status"] in FINDINGS or (cell["status"] == "pass" and cell["flaky"]):
            assert (answer["answer"], answer["switch_on"]) == ("affected", cell["workaround"] != "fails"), cell
        elif cell["status"] == "pass":
            assert answer["answer"] == "unaffected", cell
        else:
            assert answer["match"] in ("no-verdict", "figures"), cell


@pytest.mark.parametrize("measured,other", [("580.178.04", "580.126.09"), ("7.1", "7.2")])
def test_a_neighbouring_release_keeps_its_workarounds(measured, other):
    records = [m["devices"][0] for m in recorded_matrices() if m["devices"][0]["driver_version"] == measured]

    def defines(record, version):
        paste = f"Platform Name {record['platform']}\nDevice Name {record['name']}\nDriver Version {version}\n"
        return set(clquirks("query", "--clinfo", "-", "--defines", input=paste).stdout.split())

    on_any_model = set().union(*(defines(record, measured) for record in records))
    assert len(on_any_model) > 20 and defines(records[0], other) == on_any_model


@pytest.mark.skipif(not shutil.which("clinfo"), reason="clinfo is not installed")
@pytest.mark.parametrize("pattern", ["Name", "Device", "Platform Name|Device Name|Driver Version", "Name|Version"])
def test_clinfo_through_grep_gives_no_phantom_device(pattern):
    command = f"OCL_ICD_VENDORS={POCL} clinfo | grep -E '{pattern}'"
    assert len(query("--clinfo", "-", input=subprocess.check_output(command, shell=True, encoding="utf-8"))) == 1


def test_a_matrix_cannot_steer_the_terminal(tmp_path):
    hostile = "\x1b[2J\nforged"
    matrix = write_matrix(tmp_path / "m.json", [(pocl("3.1", hostile), {"build.x": "fail"})], words=hostile)
    text = clquirks("query", "--matrix", matrix).stdout
    assert "forged" in text and "\x1b" not in text and "\nforged" not in text


@pytest.mark.parametrize(
    "arguments, code, cause",
    [
        (["--clinfo", "missing.txt"], 2, "cannot read missing.txt"),
        (["--clinfo", ""], 2, "the path is empty"),
        (["--clinfo", "data.json"], 2, "looks like a matrix"),
        (["--matrix", PLAIN], 2, "is not JSON"),
        (["--matrix", DUMPS], 2, "holds no matrix"),
        (["--matrix", "data.json", "--probe", "nothing.*"], 2, "no probe matches"),
        (["--json", "--defines"], 2, "excludes"),
        (["--clinfo", PLAIN, "--device", "abacus"], 3, "no OpenCL device matches 'abacus'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(data, arguments, code, cause):
    done = clquirks("query", *arguments, expect=code, cwd=data.parent)
    assert cause in done.stderr and done.stdout == ""
