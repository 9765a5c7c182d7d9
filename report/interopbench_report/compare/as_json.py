"""A comparison for scripts."""

import json

from .comparison import Comparison
from .outcomes import Outcome


def render_comparison_json(comparison: Comparison, exit_status: int) -> str:
    return json.dumps({
        "schema_version": 1, "kind": "comparison", "old": comparison.old.name, "new": comparison.new.name,
        "threshold_percent": comparison.rules.threshold_percent, "exit_status": exit_status,
        "failures": comparison.failures, "doubts": comparison.doubts, "cautions": comparison.cautions,
        "counts": comparison.counts,
        "environment": [{"fact": fact, "old": old, "new": new}
                        for fact, old, new in comparison.changed_facts],
        "cases": [_outcome(outcome) for outcome in comparison.outcomes],
        "formats": [_outcome(outcome) for outcome in comparison.formats],
        "other_changes": [_outcome(outcome) for outcome in comparison.other_changes],
        "only_old": [case.id for case in comparison.only_old],
        "only_new": [case.id for case in comparison.only_new]}, indent=2) + "\n"


def _outcome(outcome: Outcome) -> dict[str, object]:
    trial = outcome.trial
    times = ({"metric": trial.metric, "old_us": round(trial.old, 3), "new_us": round(trial.new, 3)}
             if trial else {})
    return {"id": outcome.id, "verdict": outcome.verdict, "old_status": outcome.statuses[0],
            "new_status": outcome.statuses[1], **times, "remark": outcome.remark,
            "looks_slower": outcome.looks_slower}
