"""Call R through rpy2, with values as arguments."""

from functools import cache

import numpy as np
from rpy2 import robjects
from rpy2.robjects import numpy2ri


@cache
def _function(source):
    return robjects.r(source)


def call(source, *arguments):
    """The numeric result of the R function whose text is `source`."""
    function = _function(source)
    # numpy2ri would make a one-dimensional array, which R does not treat as a vector.
    arguments = [robjects.FloatVector(each) if np.ndim(each) == 1 else each for each in arguments]
    with (robjects.default_converter + numpy2ri.converter).context():
        return np.array(function(*arguments))
