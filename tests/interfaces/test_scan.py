def test_a_repeat_scan_reads_only_what_changed_and_writes_nothing(new_user):
    user = new_user()
    files = user.files()
    first = user.run("scan")
    assert first["read"] == first["files"] and first["elements"]["node"] > 0
    assert user.run("scan") == first | {"read": 0}
    assert user.files() == files

    user.write("new.gd", "func one():\n\tpass\n")
    second = user.run("scan")
    assert (second["read"], second["elements"]["function"]) == (1, first["elements"]["function"] + 1)


def test_a_broken_file_is_named_and_the_rest_is_still_scanned(new_user):
    user = new_user()
    sound = user.run("scan")
    user.write("敵 one.tscn", "[gd_scene format=3]\n<<<<<<< HEAD\n")
    found = user.run("scan", status=1)
    assert "res://敵 one.tscn:2: a merge conflict" in found["problems"][0]["message"]
    assert found["elements"]["node"] == sound["elements"]["node"]


def test_a_cut_off_cache_is_rebuilt(new_user):
    user = new_user()
    sound = user.run("scan")
    [cache] = user.folder.rglob("graph.pickle")
    cache.write_bytes(cache.read_bytes()[:-200])
    user.write("notes.txt", "")
    assert user.run("scan")["elements"]["node"] == sound["elements"]["node"]
