"""Lights, materials and textures."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _arrays, _core, _options
from ._errors import ArgumentError
from ._options import Keyed, Pairs

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# "#rrggbb", which is sRGB; or three numbers or one grey number, which are linear light.
Color: TypeAlias = "str | ArrayLike"
Picture: TypeAlias = "ArrayLike | _arrays.Path"
Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]

# In the order of phong_map_kind.
_MAPS = (
    "diffuse",
    "specular",
    "emissive",
    "opacity",
    "normal",
    "bump",
    "metallic_roughness",
    "occlusion",
)


def _flags(**flags: bool) -> Pairs:
    return [(name, None) for name, is_set in flags.items() if is_set]


class Light(Keyed):
    """A directional, point or spot light, with the keys and defaults of the command's --light.

    `direction` is the way the light travels. `inner` and `outer` are a spot's half-angles in
    degrees. Light falls as 1 / (c + l d + q d²), where `attenuation` is (c, l, q).
    """

    def __init__(
        self,
        kind: Literal["directional", "point", "spot"],
        *,
        position: ArrayLike | None = None,
        direction: ArrayLike | None = None,
        color: Color | None = None,
        intensity: float | None = None,
        attenuation: ArrayLike | None = None,
        inner: float | None = None,
        outer: float | None = None,
        space: Literal["world", "camera"] | None = None,
    ) -> None:
        super().__init__(
            {
                "position": position,
                "direction": direction,
                "color": color,
                "intensity": intensity,
                "attenuation": attenuation,
                "inner": inner,
                "outer": outer,
                "space": space,
            }
        )
        self._kind = kind
        _options.job({"light": self})

    def _as_option(self) -> str:
        return f"{self._kind} {super()._as_option()}"

    def __repr__(self) -> str:
        return f"<phong.Light {self._as_option()}>"


class Texture:
    """A picture on a surface: an array, a Pillow image or a file. (0, 0) is at its bottom left.

    `wrap` is one mode, or one each for u and v. `transform` is a 2x3 matrix for (u, v, 1).
    `strength` scales a normal, bump or occlusion map.
    """

    def __init__(
        self,
        picture: Picture,
        *,
        wrap: Wrap | tuple[Wrap, Wrap] = "repeat",
        nearest: bool = False,
        second_uvs: bool = False,
        transform: ArrayLike | None = None,
        strength: float | None = None,
    ) -> None:
        self._pixels = _arrays.rgba("texture", _arrays.picture("texture", picture))
        wrap_u, wrap_v = (wrap, wrap) if isinstance(wrap, str) else wrap
        keys = {"wrap_u": wrap_u, "wrap_v": wrap_v, "transform": transform, "strength": strength}
        self._pairs = [*Keyed(keys)._keys.items(), *_flags(nearest=nearest, second_uvs=second_uvs)]
        _core.check_material(([], ((0, self._pairs),) * len(_MAPS)))


class Material(Keyed):
    """A mesh's material. With only the keys up to `opacity`, it also serves as `material=` of a
    render, where those replace the keys of every material.

    `maps` has a texture for any of diffuse, specular, emissive, opacity, normal, bump,
    metallic_roughness and occlusion. Each multiplies its own term, and `diffuse` is white by
    default on a mesh that has colours or a diffuse map. `metallic` or `roughness` chooses glTF's
    workflow.
    """

    def __init__(
        self,
        *,
        ambient: Color | None = None,
        diffuse: Color | None = None,
        specular: Color | None = None,
        emissive: Color | None = None,
        shininess: float | None = None,
        highlight: Literal["phong", "blinn"] | None = None,
        opacity: float | None = None,
        transmission: float | None = None,
        metallic: float | None = None,
        roughness: float | None = None,
        workflow: Literal["classic", "metallic_roughness", "specular_glossiness"] | None = None,
        alpha: Literal["blend", "ignore", "cut_out", "decal"] | None = None,
        alpha_cutoff: float | None = None,
        unlit: bool = False,
        single_sided: bool = False,
        maps: dict[str, Texture | Picture] | None = None,
    ) -> None:
        if workflow is None and (metallic is not None or roughness is not None):
            workflow = "metallic_roughness"
        if workflow and roughness is None:
            roughness = 0.5
        if alpha == "cut_out" and alpha_cutoff is None:
            alpha_cutoff = 0.5
        super().__init__(
            {
                "ambient": ambient,
                "diffuse": diffuse,
                "specular": specular,
                "emissive": emissive,
                "shininess": shininess,
                "highlight": highlight,
                "opacity": opacity,
                "transmission": transmission,
                "metallic": metallic,
                "roughness": roughness,
                "workflow": workflow,
                "alpha": alpha,
                "alpha_cutoff": alpha_cutoff,
            }
        )
        self._flags = _flags(unlit=unlit, single_sided=single_sided)
        self._maps = {kind: as_texture(picture) for kind, picture in (maps or {}).items()}
        for kind in self._maps.keys() - _MAPS:
            raise ArgumentError(f"unknown map {kind!r}; expected one of {', '.join(_MAPS)}")
        _core.check_material(self._look(lambda _: 0))

    def _look(
        self,
        number_of: Callable[[Texture], int],
        texture: Texture | None = None,
        has_colors: bool = False,
    ) -> _core.Look:
        """As the library takes it, on a mesh that may have a texture or colours of its own."""
        maps = self._maps | ({"diffuse": texture} if texture else {})
        white = [(key, "1") for key in ("diffuse", "emissive") if key in maps]
        return (
            [*white, *[("diffuse", "1")] * has_colors, *self._keys.items(), *self._flags],
            tuple(
                (number_of(maps[kind]), maps[kind]._pairs) if kind in maps else (0, [])
                for kind in _MAPS
            ),
        )

    def _as_option(self) -> str:
        if self._flags or self._maps:
            raise ArgumentError("material: maps and flags belong in the material of a phong.Mesh")
        return super()._as_option()

    def __repr__(self) -> str:
        words = [super()._as_option(), *dict(self._flags), *(f"{kind}_map" for kind in self._maps)]
        return f"<phong.Material {' '.join(words)}>"


def as_texture(picture: Texture | Picture) -> Texture:
    return picture if isinstance(picture, Texture) else Texture(picture)
