"""`clquirks devices` sets what a device claims against what is probed."""

import json
import re

import pytest

from product import POCL, SOURCE, all_probes, clquirks


def rows(page, heading):
    section = page.split(f"## {heading}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `(.+?)` \| .+? \| (.+) \|$", section, flags=re.M))


def test_each_claim_has_its_probes_or_a_reason():
    (device,) = json.loads(clquirks("devices", "--json", "--driver", POCL).stdout)
    claims = {*device["info"]["CL_DEVICE_EXTENSIONS"].split(), *device["info"]["CL_DEVICE_OPENCL_C_FEATURES"].split()}
    page = clquirks("devices", "--claims", "--driver", POCL).stdout
    probed, unprobed = rows(page, "Probed"), rows(page, "Not covered")
    assert probed.keys() | unprobed.keys() == claims and "__opencl_c_images" in probed
    for claim, cell in probed.items():
        assert set(re.findall("`(.+?)`", cell)) == {id for id, probe in all_probes().items() if claim in probe["uses"]}
    assert "bitcode" in unprobed["cl_khr_spir"]

    printed = clquirks("devices", "--driver", POCL).stdout
    assert f"{len(claims)} extensions and features, of which {len(probed)} are probed" in printed
    assert f"  unprobed  {' '.join(unprobed)}\n" in printed


def test_an_unknown_claim_is_not_covered_and_stays_text(tmp_path):
    matrix = json.loads((SOURCE / "tests" / "fixtures" / "format-1" / "pocl-7.1.json").read_text())
    matrix["devices"][0]["info"]["CL_DEVICE_EXTENSIONS"] = "cl_acme_new cl_khr_gl_sharing a|b\n#c"
    (tmp_path / "m.json").write_text(json.dumps(matrix))
    page = clquirks("devices", "--claims", "--matrix", tmp_path / "m.json").stdout
    unprobed = rows(page, "Not covered")
    assert (unprobed["cl_acme_new"], unprobed["cl_khr_gl_sharing"]) == ("no probe has been written", "it needs a graphics API")
    assert "a|b" not in page and "\n#c" not in page


@pytest.mark.parametrize(
    "arguments,cause",
    [(["--matrix", "m.json"], "--claims"), (["--claims", "--json"], "--json"), (["--claims", "--matrix", "nonesuch"], "nonesuch")],
)
def test_bad_arguments_are_named(arguments, cause):
    assert cause in clquirks("devices", *arguments, expect=2).stderr
