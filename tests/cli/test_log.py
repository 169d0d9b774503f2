"""`tirada log`."""

import json
import subprocess
import sys

from tests.support import old_logs as samples


def log(text, *options):
    command = [sys.executable, "-m", "tirada", "log", "-", "--lang", "en", *options]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")


def test_a_log_is_shown_as_json_or_as_text():
    found = json.loads(
        log(f"Mi chat\n{samples.ANDROID}", "--json", "--timezone", "Europe/Madrid").stdout
    )
    assert found["format"] == "whatsapp"
    assert [each["text"] for each in found["not_understood"]] == ["Mi chat"]
    last = {"at": samples.AT + 120_000, "author": "Íñigo", "text": "¿Subo?", "secret": False}
    assert found["messages"][-1] == last | {"chat": ""}
    assert "2021-03-14 20:07 Marta (secret): Es una trampa" in log(samples.FOUNDRY).stdout


def test_a_date_in_doubt_is_refused_with_its_remedy():
    refused = log("3/4/21, 9:05 - Ana: hola", "--json")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--dates dmy" in refused.stderr
    assert "2021-04-03 09:05 Ana: hola" in log("3/4/21, 9:05 - Ana: hola", "--dates", "dmy").stdout
