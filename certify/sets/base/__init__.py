"""`Set`, the base class of every kind of set. Each of its three jobs has a module of its own."""

from certify.sets.base.geometry import SetGeometry


class Set(SetGeometry):
    """A closed set: an immutable value with parameters, a projection and a geometry.

    Each kind is a frozen dataclass whose fields are `d` and the parameters of its `schema`.

    >>> from certify.sets import parse_set
    >>> simplex = parse_set("simplex:total=2")
    >>> simplex.project([3, 2, -1]), simplex.to_json()
    (array([1.5, 0.5, 0. ]), {'kind': 'simplex', 'total': 2.0})

    Attributes:
        kind: The first word of its name, such as "simplex".
        schema: The declarations of its parameters: name, range, default and so on.
        operator: Its projection, whose traits include `is_convex` and `symmetries`.
    """
