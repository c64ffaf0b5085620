"""Turns a parsed Blender command into operations."""

import itertools
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from pydantic import JsonValue, ValidationError

from idpcs.operations.blender.catalogue import AnyBlenderOperation
from idpcs.operations.blender.export import BlenderExport
from idpcs.operations.blender.materials import BlenderMaterialSet
from idpcs.operations.blender.meshes import (
    BlenderCollisionAdd,
    BlenderLodAdd,
    BlenderModifierAdd,
    BlenderModifierApply,
    BlenderShapeKeySet,
)
from idpcs.operations.blender.names import BlenderRemove, BlenderRename
from idpcs.operations.blender.objects import BlenderApplyTransform, BlenderObjectAdd, BlenderObjectSet
from idpcs.planner.direct.blender.grammar import TRANSFORMS, BlenderCommand, quote_name
from idpcs.planner.direct.blender.objects import Objects, member, not_found
from idpcs.planner.direct.blender.values import read_colour, read_setting, read_vector
from idpcs.planner.direct.chinese.characters import has_chinese
from idpcs.planner.direct.errors import MOST_CANDIDATES, AmbiguousError, MayBeProseError, prose_if
from idpcs.planner.direct.grammar import unquote
from idpcs.planner.tool_schema import list_mistakes
from idpcs.records.blend import BlendContents, BlendObject
from idpcs.records.errors import InputError
from idpcs.records.intent import Selection

Operations = Sequence[AnyBlenderOperation]

_USUAL_LODS = 2
_MOST_LODS = 8
_SETTING = re.compile(r"(\S+)\s+(.+)", re.DOTALL)
_MODIFIER_TYPES = {"subdivision": "SUBSURF"}
"""Those that Blender's menus call by another name."""


def compile_blender_command(
    command: BlenderCommand, selection: Selection, contents: BlendContents
) -> Operations:
    """Raises InputError unless every name means exactly one thing."""
    compiler = _Compiler(command, selection, contents)
    verbs: dict[str, Callable[[], Operations]] = {
        "add": compiler.add,
        "apply": compiler.apply_transform,
        "bake": compiler.apply_modifier,
        "collision": compiler.add_collision,
        "colour": compiler.colour,
        "delete": compiler.delete,
        "export": compiler.export,
        "lods": compiler.add_lods,
        "material": compiler.colour_material,
        "modifier": compiler.add_modifier,
        "move": compiler.move,
        "rename": compiler.rename,
        "rotate": compiler.rotate,
        "scale": compiler.scale,
        "set": compiler.set_property,
        "shape_key": compiler.add_shape_key,
    }
    try:
        with prose_if(command.is_wordy):
            return verbs[command.verb]()
    except ValidationError as error:
        raise InputError(f"The command cannot be carried out. {list_mistakes(error)}") from error


class _Compiler:
    def __init__(self, command: BlenderCommand, selection: Selection, contents: BlendContents) -> None:
        self._command = command
        self._blend = selection.blend or ""
        self._objects = Objects(contents, selection.objects)
        self._materials = [each.name for each in contents.materials]

    def add(self) -> Operations:
        command = self._command
        name = command.name or _unused(command.kind.capitalize(), self._objects.by_name)
        place = {"location": read_vector(command.value)} if command.value else {}
        fields = {"blend": self._blend, "name": name, "type": command.kind, "properties": place}
        return [BlenderObjectAdd.model_validate(fields)]

    def set_property(self) -> Operations:
        owner, path = self._objects.split(self._command.object, self._with_object)
        if not path:
            raise InputError("Say which property to set: set OBJECT.PROPERTY to VALUE.")
        value = read_setting(self._command.value)
        is_name = path.endswith(("]", "name")) or value in [*self._objects.by_name, *self._materials]
        is_words = value == self._command.value and has_chinese(self._command.value) and not is_name
        if self._command.is_wordy and (is_words or has_chinese(path)):
            raise MayBeProseError(f"`{path}` and `{value}` are no property and value. Put text in quotes.")
        objects = self._objects.named(owner, lambda other: self._with_object(member(other, path)))
        return [
            BlenderObjectSet(blend=self._blend, object=each.name, properties={path: value})
            for each in objects
        ]

    def move(self) -> Operations:
        return self._transform("location", read_vector(self._command.value), lambda was, by: was + by)

    def scale(self) -> Operations:
        factors = read_vector(self._command.value, one_for_all=True)
        return self._transform("scale", factors, lambda was, by: was * by)

    def rotate(self) -> Operations:
        angles: JsonValue = [f"{angle:f}deg" for angle in read_vector(self._command.value)]
        return self._for_each(BlenderObjectSet, properties={"rotation_mode": "XYZ", "rotation_euler": angles})

    def colour(self) -> Operations:
        word = self._command.object
        if self._objects.lacks(word) and (name := unquote(word)) in self._materials:
            raise InputError(f"{name} is a material, not an object.", candidates=[self._colouring(name)])
        colour, objects = read_colour(self._command.value), self._named()
        operations: dict[str, BlenderMaterialSet] = {}
        for each in objects:
            material = None if self._command.kind else self._own_material(each, objects)
            name = material or _unused(each.name, [*self._materials, *operations])
            owner = None if material else each.name
            operations[name] = BlenderMaterialSet(
                blend=self._blend, material=name, object=owner, color=colour
            )
        return list(operations.values())

    def colour_material(self) -> Operations:
        if (name := self._command.name) not in self._materials:
            raise not_found(f"The file has no material named {name}.", name, self._materials, self._with_name)
        return [BlenderMaterialSet(blend=self._blend, material=name, color=read_colour(self._command.value))]

    def add_modifier(self) -> Operations:
        properties = {}
        for text in re.split(r"\s+and\s+", self._command.value) if self._command.value else ():
            if not (setting := _SETTING.fullmatch(text)):
                raise MayBeProseError(f"`{text}` is not a property and its value, as in: with width 0.1.")
            properties[setting[1]] = read_setting(setting[2].removeprefix("to "))
        kind = _MODIFIER_TYPES.get(self._command.kind, self._command.kind.upper())
        return self._for_each(BlenderModifierAdd, type=kind, properties=properties)

    def apply_modifier(self) -> Operations:
        name = self._command.name
        for each in self._named():
            if name not in (names := [modifier.name for modifier in each.modifiers]):
                raise not_found(f"{each.name} has no modifier named {name}.", name, names, self._with_name)
        return self._for_each(BlenderModifierApply, name=name)

    def apply_transform(self) -> Operations:
        everything, *parts = TRANSFORMS
        return self._for_each(
            BlenderApplyTransform, **{p: self._command.kind in (p, everything) for p in parts}
        )

    def add_collision(self) -> Operations:
        return self._for_each(BlenderCollisionAdd, shape=self._command.kind or "convex")

    def add_lods(self) -> Operations:
        if not 1 <= (count := int(self._command.value or _USUAL_LODS)) <= _MOST_LODS:
            raise InputError(f"An object can have 1 to {_MOST_LODS} levels of detail.")
        return self._for_each(BlenderLodAdd, ratios=[0.5**level for level in range(1, count + 1)])

    def add_shape_key(self) -> Operations:
        name, factors = self._command.name, self._command.value
        if owners := [each.name for each in self._named() if name in (key.name for key in each.shape_keys)]:
            raise InputError(f"{owners[0]} has a shape key named {name} already.")
        scale = read_vector(factors, one_for_all=True) if factors else None
        return self._for_each(BlenderShapeKeySet, name=name, scale=scale)

    def rename(self) -> Operations:
        if len(objects := self._named()) > 1:
            raise InputError(
                f"{len(objects)} objects are selected, and only one can be named {self._command.name}."
            )
        return [BlenderRename(blend=self._blend, name=objects[0].name, to=self._command.name)]

    def delete(self) -> Operations:
        # Children first, since a LOD or a collision proxy goes with its parent.
        objects = sorted(self._named(), key=lambda each: len(self._objects.ancestors(each)), reverse=True)
        return [BlenderRemove(blend=self._blend, name=each.name) for each in objects]

    def export(self) -> Operations:
        command = self._command
        if not command.name.lower().endswith(".glb"):
            raise MayBeProseError(
                f"Name the .glb to write, as in: {self._with_name('res://models/crate.glb')}"
            )
        objects = [each.name for each in self._named()] if command.object else []
        return [BlenderExport(blend=self._blend, path=command.name, objects=objects, contract=command.value)]

    def _transform(
        self, name: str, given: list[float], combine: Callable[[float, float], float]
    ) -> Operations:
        def result(each: BlendObject) -> JsonValue:
            combined = (round(combine(*pair), 6) for pair in zip(getattr(each, name), given, strict=True))
            return list(combined if self._command.kind == "by" else given)

        objects = self._named()
        # A child follows its parent, and must not be moved twice.
        moved = [
            each for each in objects if not any(map(objects.__contains__, self._objects.ancestors(each)))
        ]
        return [
            BlenderObjectSet(blend=self._blend, object=o.name, properties={name: result(o)}) for o in moved
        ]

    def _own_material(self, owner: BlendObject, coloured: list[BlendObject]) -> str | None:
        """Its one material, if colouring that changes nothing else. None if it has no material."""
        names = list(dict.fromkeys(filter(None, owner.materials)))
        others = [
            each.name
            for each in self._objects.by_name.values()
            if set(names) & set(each.materials) and each not in coloured
            if not (each.parent and each.name.startswith(f"{each.parent}_"))  # LODs and collision proxies.
        ]
        if len(names) > 1 or others:
            why = f"has {len(names)} materials" if len(names) > 1 else f"shares {names[0]} with {others[0]}"
            raise AmbiguousError(
                f"{owner.name} {why}. Colour a material, or end with `alone` for a new one of its own.",
                candidates=[f"{self._command} alone", *map(self._colouring, names)][:MOST_CANDIDATES],
            )
        return names[0] if names else None

    def _colouring(self, material: str) -> str:
        return f"colour material {quote_name(material)} {self._command.value}"

    def _for_each(self, operation: type[AnyBlenderOperation], **fields: Any) -> Operations:
        return [
            operation.model_validate({"blend": self._blend, "object": o.name} | fields) for o in self._named()
        ]

    def _named(self) -> list[BlendObject]:
        return self._objects.named(self._command.object, self._with_object)

    def _with_object(self, word: str) -> str:
        return self._command.having("object", word)

    def _with_name(self, word: str) -> str:
        return self._command.having("name", word)


def _unused(name: str, taken: Collection[str]) -> str:
    """Not numbered as Blender does it, since a node's name in Godot cannot hold a dot."""
    numbered = (f"{name}{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)
