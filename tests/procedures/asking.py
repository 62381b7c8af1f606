"""A test's JSON answer, without a server."""

import json

from tacostat.procedures import procedure
from tacostat.service.context import Context
from tacostat.service.testing import answer_json
from tacostat.service.testing_requests import Wording

CONTEXT = Context()


def answer_of(test, **request):
    return answer_json(procedure(test), json.dumps(request).encode(), Wording())


def ask(test, **request):
    return json.loads(answer_of(test, **request).as_json())
