from idpcs.graph.queries.health import health


def found(project):
    return [
        (fault.severity, fault.rule, fault.file.removeprefix("res://")) for fault in health(project.graph, [])
    ]


def test_a_sound_project_has_nothing(tower):
    assert found(tower) == []


def test_an_orphan_is_a_file_that_nothing_can_reach(tower):
    level = tower.read("levels/level.gd")
    tower.write(
        {
            "levels/level.gd": level
            + 'func go(n):\n\tload("res://art/foe_%d.png" % n)\n\treturn Tool.new()\n',
            "art/foe_1.png": "",
            "art/pause.png": "",
            "art/left over.png": "",
            "tool.gd": 'class_name Tool\nvar icon = folder.path_join("pause.png")\n',
            "bake.gd": "@tool\nextends EditorScript\n",
            "addons/kit/unused.gd": "",
            "README.md": "# Art\n`art/left over.png`\n",
        }
    )
    assert found(tower) == [("note", "orphan", "art/left over.png")]


def test_a_scene_that_its_script_preloads_is_a_cycle_but_one_that_it_loads_is_not(tower):
    script = tower.read("player/player.gd")
    tower.write({"player/player.gd": script + 'var again = load("res://levels/level.tscn")\n'})
    assert found(tower) == []
    tower.write({"player/player.gd": script + 'var again = preload("res://levels/level.tscn")\n'})
    assert found(tower) == [("warning", "cycle", "levels/level.tscn")]
    way = "levels/level.tscn -> player/player.tscn -> player/player.gd -> levels/level.tscn"
    assert way in health(tower.graph, [])[0].message
