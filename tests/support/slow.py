"""The tests that `./scripts/test --fast` leaves out to keep within a minute, by their paths."""

SLOW = (
    # They start processes: servers, commands and workers.
    "tests/bridges/",
    "tests/cli/",
    "tests/faults/test_faults.py",
    "tests/formats/sheets/test_command.py",
    "tests/formats/sheets/test_documents.py",
    "tests/releases/test_installing.py",
    "tests/secrets/test_limits.py",
    "tests/server/accounts/test_sent_forms.py",
    "tests/server/hosting/",
    "tests/server/http/test_proxy.py",
    "tests/server/old_logs/",
    "tests/server/page/routes/files/test_chronicle.py",
    "tests/server/queries/",
    "tests/server/test_running.py",
    # They try every route, every way that the dice can fall, or much random play.
    "tests/formats/sheets/test_any_input.py",
    "tests/games/cthulhutech/test_drama_advice.py",
    "tests/games/test_attack_previews.py",
    "tests/games/test_roll_odds.py",
    "tests/secrets/test_access.py",
    "tests/secrets/test_fuzzing.py",
    "tests/secrets/test_markers.py",
    "tests/secrets/test_random_",
    "tests/secrets/test_silence.py::test_secret_acts_leave_no_trace",
    "tests/secrets/test_two_tables.py",
    "tests/table/turns/test_random_fights.py",
    # They write and read back whole databases.
    "tests/releases/test_old_data.py",
    "tests/server/archives/",
    "tests/server/erasure/",
)
