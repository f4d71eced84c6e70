"""Made-up devices and matrices for the tests of query and export, and a way to read the answers."""

import json

import made_up
from product import SOURCE, clquirks

FIXTURES = SOURCE / "tests" / "fixtures"
IDENTITIES = json.loads((FIXTURES / "identities.json").read_text(encoding="utf-8"))


def device(name, identity, emulated=False, **info):
    """A matrix's record for a row of identities.json."""
    strings = {key: identity[key] for key in ("platform", "platform_version", "name", "driver_version")}
    info["CL_DEVICE_VERSION"] = identity["device_version"]
    return {"id": name, **strings, "emulated": emulated, "info": info}


def pocl(version, model="Ryzen", **options):
    return made_up.pocl(version, f"cpu-{model}", id=f"pocl-{version}-{model}", **options)


def write_matrix(file, columns, words="Do it another way."):
    """Each column is a device and its statuses by probe."""
    run = made_up.run()
    probes = sorted({name for _, cells in columns for name in cells})
    result = {"run": run["id"], "detail": "expected 1, observed 2", "workaround": "works", "flaky": False, "seconds": 0}
    matrix = {
        "format": 1,
        "runs": [run],
        "probes": [made_up.probe(name, summary=words, workaround=words) for name in probes],
        "devices": [record for record, _ in columns],
        "results": [
            {"probe": name, "device": record["id"], "status": status, **result}
            for record, cells in columns
            for name, status in cells.items()
        ],
    }
    file.write_text(json.dumps(matrix))
    return file


def query(*arguments, **options):
    """The devices that `query --json` prints, each with its answers by probe."""
    devices = json.loads(clquirks("query", "--json", *arguments, **options).stdout)["devices"]
    return [{**each, "answers": {answer["probe"]: answer for answer in each["answers"]}} for each in devices]
