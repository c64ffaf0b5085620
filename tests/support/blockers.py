"""Faults to plant in the demo game. Each takes the project's folder."""

from tests.support.venues import edit


def _add_boxes(project, boxes):
    """Each is a position and a size."""
    shapes, nodes = "", '[node name="Planted" type="StaticBody3D" parent="."]\n\n'
    for number, (position, size) in enumerate(boxes):
        shapes += f'[sub_resource type="BoxShape3D" id="planted{number}"]\nsize = Vector3{size}\n\n'
        nodes += f'[node name="Box{number}" type="CollisionShape3D" parent="Planted"]\n'
        nodes += f'position = Vector3{position}\nshape = SubResource("planted{number}")\n\n'
    edit(project / "main.tscn", '[node name="Main"', f'{shapes}[node name="Main"')
    edit(project / "main.tscn", "[connection", f"{nodes}[connection")


def _dig(project, floor):
    """Opens the ground two metres wide round (0, -6), on the way to the last coin."""
    ground = 'shape = SubResource("BoxShape3D_rmqmv")'
    edit(project / "level/level.tscn", ground, f"{ground}\ndisabled = true")
    sides = [((-11, -4, 0), (20, 8, 40)), ((11, -4, 0), (20, 8, 40))]
    _add_boxes(project, [*sides, ((0, -4, 5), (2, 8, 20)), ((0, -4, -17), (2, 8, 20)), *floor])


def wall(project):
    _add_boxes(project, [((0, 2, -8.7), (40, 4, 0.3))])


def hole(project):
    _dig(project, [])


def pit(project):
    _dig(project, [((0, -3.5, -6), (2, 1, 2))])


def coin_out_of_reach(project):
    edit(project / "main.tscn", "7.4, 0, 3.4)", "7.4, 5, 3.4)")


def error_on_pickup(project):
    fault = '\tif global_position.x > 7.2:\n\t\tbody.call(&"reward")\n'
    edit(project / "coin/coin.gd", "\tcollected.emit(value)", f"{fault}\tcollected.emit(value)")


def fence_with_a_gap(project):
    """No fault: the way round is only longer."""
    _add_boxes(project, [((-8, 2, -8.7), (20, 4, 0.3))])
