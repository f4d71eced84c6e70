"""`clquirks export`: the header compiles anywhere, and answers as `query` does."""

import json
import os
import random
import struct
import subprocess

import pytest

from answers import FIXTURES, IDENTITIES, device, pocl, query, write_matrix
from product import POCL, SOURCE, clquirks

COMPILERS = {"c99": ["cc", "-std=c99", "-O3"], "c++11": ["c++", "-std=c++11", "-O2", "-xc++"]}
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]

# What header_client.c prints for each answer, where it is measured and no workaround has failed.
DIGITS = {"unknown": "0010", "unaffected": "1000", "affected": "2110"}

# Each query's number in CL/cl.h, and its type for struct.pack.
FIGURES = {
    "CL_DEVICE_TYPE": (0x1000, "Q"),
    "CL_DEVICE_MAX_WORK_GROUP_SIZE": (0x1004, "N"),
    "CL_DEVICE_MAX_WORK_ITEM_SIZES": (0x1005, "N"),
    "CL_DEVICE_ADDRESS_BITS": (0x100D, "I"),
    "CL_DEVICE_MAX_READ_IMAGE_ARGS": (0x100E, "I"),
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE": (0x1010, "Q"),
    "CL_DEVICE_IMAGE2D_MAX_WIDTH": (0x1011, "N"),
    "CL_DEVICE_IMAGE2D_MAX_HEIGHT": (0x1012, "N"),
    "CL_DEVICE_IMAGE_SUPPORT": (0x1016, "I"),
    "CL_DEVICE_MAX_SAMPLERS": (0x1018, "I"),
    "CL_DEVICE_GLOBAL_MEM_SIZE": (0x101F, "Q"),
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": (0x1020, "Q"),
}


def driver_answers(record):
    """A matrix's device, as header_client.c reads it."""
    texts = {
        0x0901: record["platform_version"],
        0x0902: record["platform"],
        0x0904: "cl_khr_icd" + " cl_clquirks_emulated_on_pocl" * record["emulated"],
        0x102B: record["name"],
        0x102D: record["driver_version"],
        0x102F: record["info"].get("CL_DEVICE_VERSION", ""),
    }
    answers = {number: text.encode() + b"\0" for number, text in texts.items()}
    answers[0x1031] = struct.pack("P", 1)  # CL_DEVICE_PLATFORM
    for name in FIGURES.keys() & record["info"].keys():
        (number, kind), value = FIGURES[name], record["info"][name]
        values = value if isinstance(value, list) else [value]
        answers[number] = struct.pack(kind * len(values), *values)
    return "".join(f"{number:x} {len(data):x} {data.hex(' ')}\n" for number, data in answers.items()) + "0 0\n"


def build_client(folder, *data, language="c99"):
    clquirks("export", *data, "--header", folder / "clquirks_workarounds.h")
    source = FIXTURES / "header_client.c"
    subprocess.run([*COMPILERS[language], *WARNINGS, "-I", folder, source, "-o", folder / "client"], check=True)
    return folder / "client"


def ask(client, records, forced=""):
    """Each device's digits by probe, and what the header printed as warnings."""
    described = "".join(map(driver_answers, records))
    environment = {**os.environ, "CLQUIRKS_WORKAROUNDS": forced}
    done = subprocess.run([client], input=described, env=environment, capture_output=True, text=True, check=True)
    lines = map(str.split, done.stdout.splitlines())
    return [dict(zip(words[::2], words[1::2], strict=True)) for words in lines], done.stderr


def digits_of(answer):
    if answer["answer"] != "affected":
        return DIGITS[answer["answer"]]
    return f"2{answer['switch_on']:d}{answer['switch_on']:d}{answer['inferred']:d}"


def assert_agreement(folder, data, language):
    """Asks both about each device of the matrices, and returns the matches that the answers rested on."""
    # The header asks this machine for its instruction set, and PoCL's name tells its own.
    (local,) = query("--driver", POCL)
    here = local["instruction_set"]
    answered = [each for each in query(*data) if each["family"] == "pocl" or each.get("instruction_set", here) == here]
    digits, _ = ask(build_client(folder, *data, language=language), answered)
    assert len(digits) == len(answered)
    for each, got in zip(answered, digits, strict=True):
        assert got == {probe: digits_of(answer) for probe, answer in each["answers"].items()}, each["id"]
    return {answer["match"] for each in answered for answer in each["answers"].values()}


def unmeasured_devices(chance):
    """Every identity, with figures on both sides of each rule, and the neighbours of some."""
    records = [pocl("2.0"), pocl("4.0"), pocl("3.1", "Other"), pocl("6.0+debian", "Other"), pocl("3.1", emulated=True)]
    for i, row in enumerate(IDENTITIES):
        info = {name: chance.choice([0, 1, 32, 2**31]) for name in FIGURES if chance.random() < 0.9}
        info["CL_DEVICE_MAX_WORK_ITEM_SIZES"] = [1, chance.choice([1, 64]), 1]
        info["CL_DEVICE_IMAGE_SUPPORT"] = chance.random() < 0.5
        another_build = {**row, "platform_version": row["platform_version"] + " rebuilt"}
        records.append(device(f"asked-{i}", another_build if i % 2 else row, **info))
    return [(record, {}) for record in records]


@pytest.mark.parametrize("language", COMPILERS)
def test_the_header_agrees_with_query_for_every_identity(tmp_path, language):
    chance = random.Random(1)
    statuses = ["pass", "fail", "crash", "skip"]
    measured = [device(f"measured-{i}", row) for i, row in enumerate(IDENTITIES)] + [pocl("6.0")]
    probes = [f"build.p{i}" for i in range(30)]
    columns = [(each, {probe: chance.choice(statuses) for probe in chance.sample(probes, 25)}) for each in measured]
    matrix = write_matrix(tmp_path / "m.json", columns + unmeasured_devices(chance))
    assert len(assert_agreement(tmp_path, ["--matrix", matrix], language)) == 11, "some kind of match was not met"


def test_the_header_agrees_with_query_on_the_recorded_matrices(tmp_path):
    asked = write_matrix(tmp_path / "asked.json", unmeasured_devices(random.Random(2)))
    matches = assert_agreement(tmp_path, ["--matrix", SOURCE / "ci" / "matrices", "--matrix", asked], "c99")
    assert {"same-build", "other-model", "nearest-release", "other-releases"} <= matches


@pytest.fixture(scope="module")
def small_client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("header")
    matrix = write_matrix(folder / "m.json", [(pocl("3.1"), {"build.bad": "fail", "build.good": "pass"})])
    return build_client(folder, "--matrix", matrix)


@pytest.mark.parametrize(
    "forced, bad, good, warning",
    [
        ("", "211", "100", ""),
        ("build.bad=off", "200", "100", ""),
        (" build.good = ON ,", "211", "111", ""),
        ("*=on,build.b*=0", "200", "111", ""),
        ("*" * 40 + "ood=1", "211", "111", ""),
        ("build.bad,build.good=on", "211", "111", '"build.bad" is ignored: it needs =on or =off'),
        ("build.baad=off", "211", "100", '"build.baad" is ignored: no probe has such an id'),
    ],
)
def test_the_environment_forces_a_workaround_but_not_the_answer(small_client, forced, bad, good, warning):
    (digits,), printed = ask(small_client, [pocl("3.1")], forced)
    assert (digits["build.bad"][:3], digits["build.good"][:3]) == (bad, good)
    assert set(printed.splitlines()) == ({f"CLQUIRKS_WORKAROUNDS: {warning}"} if warning else set())


def test_text_from_a_matrix_stays_text(tmp_path):
    hostile = '*/ "\n#error /* ??/\n@IDS@ \\'
    record = pocl("3.1", hostile)
    matrix = write_matrix(tmp_path / "m.json", [(record, {"build.x": "fail"})], words=hostile)
    (digits,), _ = ask(build_client(tmp_path, "--matrix", matrix), [record])
    assert digits["build.x"] == DIGITS["affected"]


def test_a_header_without_measurements_compiles_and_knows_nothing(tmp_path):
    client = build_client(tmp_path, "--matrix", write_matrix(tmp_path / "m.json", []))
    (digits,), _ = ask(client, [pocl("3.1")])
    assert set(digits.values()) == {DIGITS["unknown"]}


def test_a_failed_export_loses_nothing(tmp_path):
    matrix, header = write_matrix(tmp_path / "m.json", []), tmp_path / "old.h"
    header.write_text("old")
    assert "would replace the input" in clquirks("export", "--matrix", matrix, "--header", matrix, expect=2).stderr
    assert "is not JSON" in clquirks("export", "--matrix", header, "--header", tmp_path / "new.h", expect=2).stderr
    clquirks("export", "--matrix", tmp_path / "missing.json", "--header", header, expect=2)
    assert json.loads(matrix.read_text())["format"] == 1 and header.read_text() == "old"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["m.json", "old.h"]


def test_generated_files_name_their_licence(tmp_path):
    clquirks("export", "--header", tmp_path / "header.h")
    for text in ((tmp_path / "header.h").read_text(), clquirks("explain", "build.long-loop", "--program").stdout):
        assert "The clquirks authors. SPDX-License-Identifier: MIT" in text[:400]
