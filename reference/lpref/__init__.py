"""The reference projection onto l_p balls: mpmath alone, any precision, with a proved error bound.

`lpref.vectors` holds the golden test vectors made with it, and `lpref.tolerance` defines the error
that another implementation is allowed.
"""

from lpref.interval import PrecisionError
from lpref.projection import project
from lpref.result import Projection

__all__ = ["PrecisionError", "Projection", "project"]
