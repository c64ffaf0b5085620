from tests.support.plans import write

WARNINGS = (
    *("untyped_declaration", "inferred_declaration", "unsafe_property_access", "unsafe_method_access"),
    *("unsafe_cast", "unsafe_call_argument", "return_value_discarded", "static_called_on_instance"),
    *("missing_await", "unused_variable"),
)


def test_warnings_as_errors_hold_for_the_projects_scripts_and_not_for_ours(new_user, tmp_path):
    source = tmp_path / "strict"
    source.mkdir()
    strict = "".join(f"gdscript/warnings/{name}=2\n" for name in WARNINGS)
    settings = f'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n[debug]\n{strict}'
    (source / "project.godot").write_text(settings, encoding="utf-8")
    (source / "main.tscn").write_text(
        '[gd_scene format=3]\n[node name="Main" type="Node2D"]\n', encoding="utf-8"
    )
    user = new_user(source)
    change = user.run("do", "set Main.visible to false", "--yes")
    assert {each["level"]: each["status"] for each in change["evidence"]["levels"]}["runtime"] == "passed"
    refused = user.plan(write("loose.gd", "extends Node\n\nvar loose = 1\n"), status=1)
    assert "Warning treated as error" in refused["findings"][0]["message"]
