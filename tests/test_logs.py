import logging

import pytest
from pydantic import TypeAdapter, ValidationError

from frontdesk.domain.text.secrets import Secrets
from frontdesk.logs import start_logging


@pytest.mark.parametrize("as_json", [False, True])
def test_a_fault_is_logged_without_the_value_that_caused_it(monkeypatch, capsys, as_json):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.Logger, "setLevel", lambda logger, level: None)
    start_logging(Secrets(), verbose=False, as_json=as_json)
    said = "I was ill, call 202 555 0199"
    try:
        TypeAdapter(int).validate_python(said)
    except ValidationError:
        logging.getLogger("frontdesk.graph").exception("A turn failed.")
    logged = capsys.readouterr().err
    assert "valid integer" in logged and "0199" not in logged
