"""A build whose sweeps are judged with 53 bits, as on Apple silicon. ci/full makes it, and runs this."""

import re

from comparing import verdicts_of, verdicts_of_baseline
from product import POCL, all_probes, cells, probe_flags, run


def test_the_sweeps_give_their_usual_verdicts_on_all_but_64_bit_values(tmp_path):
    is_sweep = re.compile(r";u?(char|short|int|half|float)\d*$").search
    sweeps = [id for id, probe in all_probes().items() if id.startswith("simulation.") and any(map(is_sweep, probe["cases"]))]
    matrix = run(tmp_path, "--driver", POCL, *probe_flags(*sweeps))
    usual, results = verdicts_of_baseline(), cells(matrix)
    too_wide = {
        id: {case for group in result.get("not_run", []) if "too short" in group["reason"] for case in group["cases"]}
        for id, result in results.items()
    }
    assert [case for cases in too_wide.values() for case in cases if not re.search("long|double|upsample;u?int", case)] == []
    assert {id: failing for id, (_, failing) in verdicts_of(matrix).items() if id in usual and failing != usual[id][1] - too_wide[id]} == {}
    assert sum(map(bool, too_wide.values())) >= 40
    assert [id for id, result in results.items() if result["status"] == "skip" and "too short" in result["detail"]] == []
