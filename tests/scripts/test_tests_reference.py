import re

from scripts.tests_reference import PATH, reference_text
from tacostat.procedures import procedures
from tacostat.reports import report_ids


def test_the_reference_is_up_to_date():
    assert PATH.read_text(encoding="utf-8") == reference_text(), "run make docs"


def test_the_guide_names_only_what_exists():
    guide = PATH.read_text(encoding="utf-8").partition("## Choosing a test")[2].partition("\n## ")[0]
    named = set(re.findall(r"`([a-z-]+)`", guide))
    tests = {declared.id for declared in procedures()}
    options = {name for declared in procedures() for name in declared.request.model_fields}
    assert named & tests
    assert named <= tests | options | set(report_ids())
