from benchmarks.reliability import kill_in_turn
from tests import services


def test_nothing_is_lost_when_each_server_is_killed(tmp_path):
    services.program("initdb"), services.program("redis-server")
    found = kill_in_turn(tmp_path, rounds=1)
    assert [found[name] for name in ("lost", "extra", "stuck_jobs", "damaged_versions")] == [0, 0, 0, 0], found
    assert found["acknowledged"] >= 100
    assert found["versions"] == found["trainings"]["done"] > 0
