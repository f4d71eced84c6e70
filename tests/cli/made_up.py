"""Matrices made up for tests and benchmarks. No driver produced any result in them."""

import json
import random

SUITES = ["build", "images", "queues", "limits", "simulation"]
CPU, GPU = 2, 4
CASES_A_PROBE = 24  # The catalogue's mean.
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"


def run(label="runner", **fields):
    return {
        "id": f"run-{label}",
        "label": label,
        "suite_version": "0.1.0",
        "date": "2026-01-02T03:04:05Z",
        "os": "Some Linux",
        "cpu": "Some CPU",
        "loader": "Some loader",
        "flags": [],
        "complete": True,
        **fields,
    }


def probe(id, **fields):
    return {
        "id": id,
        "suite": id.split(".")[0],
        "kind": "conformance",
        "summary": f"What {id} asks for holds",
        "spec": "https://example.org/spec#section",
        "reports": [],
        "workaround": "Do it another way.",
        **fields,
    }


def pocl(version, name="cpu-haswell-Some CPU", **fields):
    return {
        "id": f"pocl-{version}",
        "platform": "Portable Computing Language",
        "platform_version": f"OpenCL 3.0 PoCL {version} Linux",
        "name": name,
        "driver_version": version,
        "emulated": False,
        "info": {"CL_DEVICE_TYPE": CPU},
        **fields,
    }


def nvidia(version, name="Some GPU", **fields):
    return {
        "id": f"nvidia-{version}-{name.lower().replace(' ', '-')}",
        "platform": "NVIDIA CUDA",
        "platform_version": "OpenCL 3.0 CUDA 12.4.89",
        "name": name,
        "driver_version": version,
        "emulated": False,
        "info": {"CL_DEVICE_TYPE": GPU},
        **fields,
    }


def matrix(device, cells, label="runner", probes=(), **run_fields):
    """One run on one device. `cells` maps a probe's id to its status, or to the fields of its result."""
    the_run = run(label, **run_fields)
    described = {entry["id"]: entry for entry in probes}
    return {
        "format": 1,
        "runs": [the_run],
        "probes": [described.get(id) or probe(id) for id in cells],
        "devices": [device],
        "results": [
            {
                "probe": id,
                "device": device["id"],
                "run": the_run["id"],
                "detail": "",
                "workaround": None,
                "flaky": False,
                "seconds": 0.25,
                **({"status": cell} if isinstance(cell, str) else cell),
            }
            for id, cell in cells.items()
        ],
    }


def fleet(devices, probes):
    """A matrix for each runner, with ten releases for each model of device and about one finding in ten cells."""
    chance = random.Random(1)
    ids = [f"{SUITES[i % len(SUITES)]}.made-up-question-{i}" for i in range(probes)]

    # As long as the catalogue's own descriptions and a real device's answers, since every file repeats them.
    texts = {"rule": "The rule, in short. " * 8, "workaround_code": "another_way(gpu);\n" * 8}
    cases = [f"function;type{i}" for i in range(CASES_A_PROBE)]
    texts |= {"cases": cases, "default_cases": cases[: CASES_A_PROBE // 3], "uses": ["clMadeUpCall"]}
    described = [probe(id, reports=[f"https://example.org/{'report/' * 8}"] * 2, **texts) for id in ids]
    info = {"CL_DEVICE_TYPE": GPU, "CL_DEVICE_EXTENSIONS": "cl_made_up " * 80}
    info |= {f"CL_DEVICE_MADE_UP_LIMIT_{i}": 1 << 20 for i in range(60)}

    def cell():
        if chance.random() > 0.1:
            return {"status": chance.choice(["pass"] * 15 + ["skip"]), "seconds": chance.random()}
        status = chance.choice(["quirk", "fail", "fail", "crash", "timeout"])
        seen = {"status": status, "impact": "wrong-result", "expected": f"{chance.random()}", "observed": "0"}
        return {
            "status": status,
            "impact": "wrong-result",
            "cases": [{"id": case, **seen} for case in cases[:3]],
            "detail": f"out[{chance.randrange(4096)}]: expected {chance.random()}, observed {chance.random()}",
            "workaround": chance.choice(["works", "works", "fails", None]),
        }

    for i in range(devices):
        device = nvidia(f"{500 + i % 10}.10.01", f"Made-up GPU {i // 10}", info=info)
        yield matrix(device, {id: cell() for id in ids}, f"runner-{i}", described)


def save(folder, matrices):
    """Writes each matrix to a new file in the folder, and returns the paths."""
    first = len(list(folder.glob("made-up-*.json")))
    paths = []
    for number, content in enumerate(matrices, first):
        paths.append(folder / f"made-up-{number}.json")
        paths[-1].write_text(json.dumps(content))
    return paths


def with_text_everywhere(text):
    """A matrix with the text in every field that a driver or a stranger can fill."""
    id = f"build.{text}"
    device = pocl(text, text, id=text, platform=text, platform_version=text, info={text: text})
    texts = dict.fromkeys(["summary", "spec", "rule", "workaround", "workaround_code"], text)
    result = dict.fromkeys(["detail", "log", "workaround_detail"], text)
    result |= {"status": "fail", "workaround": "fails", "pictures": [{"name": text, "png": text}]}
    case = dict.fromkeys(["id", "expected", "observed"], text) | {"status": "fail", "impact": "refusal"}
    result |= {"impact": "refusal", "cases": [case, case], "not_run": [{"reason": text, "cases": [text]}]}
    result |= {"baseline": "new", "differences": [{"shift": "found", "case": text, "was": "pass", "now": "fail"}]}
    texts |= {"uses": [text], "cases": [text]}
    the_run = dict.fromkeys(["suite_version", "date", "os", "cpu", "loader", "reference"], text)
    the_run |= {"flags": [text], "problems": [text]}
    the_run |= {"driver_errors": [{"driver": text, "status": "fail", "detail": text}]}
    probes = [probe(name, reports=[text], **texts) for name in (id, "build.trivial-kernel")]
    made = matrix(device, {entry["id"]: result for entry in probes}, text, probes, **the_run)
    figure = {"device": text, "run": made["runs"][0]["id"], "median": 2, "low": 1, "high": 3}
    return made | {"figures": [figure | dict.fromkeys(["name", "unit", "detail"], text)]}
