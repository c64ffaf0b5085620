import socket

from tests.support.plans import edit


def test_planned_code_reaches_no_file_key_or_socket_of_the_user(new_user, tmp_path):
    user = new_user()
    user.env["SOME_API_KEY"] = "secret"
    (tmp_path / "private").write_text("secret", encoding="utf-8")
    before = user.files()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"""
func _ready() -> void:
	FileAccess.open("{user.project}/planted.txt", FileAccess.WRITE)
	FileAccess.open("user://save.txt", FileAccess.WRITE)
	var peer := StreamPeerTCP.new()
	peer.connect_to_host("127.0.0.1", {listener.getsockname()[1]})
	OS.delay_msec(200)
	peer.poll()
	var connected := peer.get_status() == StreamPeerTCP.STATUS_CONNECTED
	var sees_file := FileAccess.file_exists("{tmp_path}/private")
	push_error(str([sees_file, OS.has_environment("SOME_API_KEY"), connected]))
"""
        change = user.plan(edit("hero.gd", "var steps := 0\n", "var steps := 0\n" + code), status=1)
    assert "[false, false, false]" in [finding["message"] for finding in change["findings"]]
    assert user.files() == before
    assert not list((user.folder / "data").rglob("save.txt"))
