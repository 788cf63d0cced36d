"""schemathesis finds no server error in the API. YOUIN_TEST_EXAMPLES sets how deep it searches."""

import os

import hypothesis
import schemathesis
from schemathesis import GenerationMode

SEARCH = hypothesis.settings(
    max_examples=int(os.environ.get("YOUIN_TEST_EXAMPLES", "8")),
    derandomize=True,
    database=None,
    deadline=None,
    phases=[hypothesis.Phase.generate],
    suppress_health_check=list(hypothesis.HealthCheck),
)


def with_real_ids(fields, caller):
    return {
        name: caller.values.get(name, value) if type(value) is int else value
        for name, value in fields.items()
    }


def fuzz(caller, operation, mode):
    @SEARCH
    @hypothesis.given(operation.as_strategy(mode, path_parameters=caller.path_parameters(operation.path)))
    def call(case):
        request = case.as_transport_kwargs(base_url="http://testserver")
        caller.send(operation.label, **request)
        parts = [part for part in ("json", "data", "params") if isinstance(request.get(part), dict)]
        real = request | {part: with_real_ids(request[part], caller) for part in parts}
        if real != request:
            caller.send(operation.label, **real)

    call()


def test_no_generated_request_is_a_server_error(caller):
    for found in schemathesis.openapi.from_dict(caller.schema).get_all_operations():
        operation = found.ok()
        fuzz(caller, operation, GenerationMode.POSITIVE)
        if len(operation.query) or len(operation.body):
            fuzz(caller, operation, GenerationMode.NEGATIVE)
    print(caller.summary())
    assert caller.faults == {}
