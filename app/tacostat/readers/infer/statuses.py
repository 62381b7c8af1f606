"""Work out which labels of a status column mean that a run failed."""

from tacostat.errors import Choice
from tacostat.readers.infer.draft import Draft
from tacostat.readers.messages import quoted, some
from tacostat.readers.vocabulary import is_code_header, is_failure, is_failure_header, is_success, is_target_header


def read_statuses(draft: Draft) -> None:
    """Work out which labels of the status column mean that a run failed."""
    for position, facet in enumerate(draft.with_role("status")):
        if position:
            facet.settle("ignored", "Another column gives the status.")
            continue
        told = {label.casefold() for label in draft.stated.options.failed_status}
        inverted = is_failure_header(facet.header)
        flags = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
        unknown = []
        for label in facet.names:
            flag = flags.get(label.casefold()) if not facet.numbered or not is_code_header(facet.header) else None
            if told:
                failed = label.casefold() in told
            elif flag is not None:
                failed = flag == inverted
            else:
                failed = is_failure(label)
                if label and not failed and not is_success(label) and not draft.stated.keeps(label):
                    unknown.append(label)
            draft.statuses[label] = "" if not failed else label if flag is None else f"{facet.header}={label}"
        if unknown and facet.varies:
            known = [label for label, status in draft.statuses.items() if status]
            ways = [
                unknown,
                *([label for label in unknown if label != good] for good in sorted(unknown)[:6] if unknown[1:]),
            ]
            choices = [
                Choice(f"Failed: {some(known + way)}", {"failed_status": known + way})
                for way in ways
                if len(known + way) < len(facet.names)
            ]
            choices.append(Choice(f"{some(unknown)}: not failures", {"keep": unknown}))
            draft.ask(
                f"Which labels of {facet.title} mean that a run failed?",
                choices,
                "Name them in the option failed_status.",
            )
        draft.status_of_effort_only = is_target_header(facet.header) and not draft.stated.options.status_column
        if failures := [label for label, status in draft.statuses.items() if status]:
            scope = " for their time" if draft.status_of_effort_only else ""
            draft.note(f"runs with {some(map(quoted, failures))} in {facet.title} count as failed{scope}.")
