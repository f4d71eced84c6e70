"""As on Windows and macOS, a worker opens the driver itself."""

from product import POCL, TREE, all_probes, cells, probe_flags, run, sample, statuses

DIRECT = {"CLQUIRKS_NO_LOADER": "1"}

# They pass null objects, or call what starts with no object: there a loader does more than pass the call on.
OF_LOADERS = ["limits.context-*", "limits.device-listing-errors", "build.null-device-refused", "queues.wait-list-errors", "queues.null-*"]


def test_verdicts_are_those_behind_the_loader(tmp_path):
    chosen = probe_flags(*OF_LOADERS, "simulation.trigonometry-unlike-lanes", "images.sampler-queries")
    direct, plain = (run(tmp_path / name, "--driver", POCL, *chosen, env=env) for name, env in (("a", DIRECT), ("b", {})))
    assert direct["runs"][0]["loader"] == "none" != plain["runs"][0]["loader"]
    verdicts = [{id: (r["status"], r["workaround"]) for id, r in cells(matrix).items()} for matrix in (direct, plain)]
    assert verdicts[0] == verdicts[1]


def test_a_library_with_only_the_calls_of_opencl_1_2_blocks_nothing(tmp_path):
    """That is what Apple's framework is."""
    quick = [id for id, probe in all_probes().items() if not id.startswith("simulation.") and "symptom" not in probe]
    env = DIRECT | {"PLANTED_ON": "libpocl.so.2"}
    matrix = run(tmp_path, "--driver", TREE / "tests" / "planted-library.so", *probe_flags(*sample(quick, 20), "queues.svm-copy"), env=env)
    assert matrix["devices"][0]["emulated"] and statuses(matrix)["queues.svm-copy"] == "skip"
    troubled = {id: r["detail"] for id, r in cells(matrix).items() if "lacks cl" in str(r) or "probe itself" in r["detail"]}
    assert troubled == {} and list(statuses(matrix).values()).count("pass") >= 8
