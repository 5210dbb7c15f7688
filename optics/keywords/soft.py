"""The parameter that every check has. The runner reads it, and the keyword's function never gets it."""

from optics.keywords.declaration import Parameter
from optics.keywords.parameters import FLAG

SOFT = Parameter("soft", FLAG, "false", is_keyword_only=True)
