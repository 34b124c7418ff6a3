"""Ways to alter the evidence of a sound run, each with what the judge must then find."""

from tests.system.chaos.tampering import money, play, readers
from tests.system.chaos.tampering.tools import TAMPERINGS

__all__ = ["TAMPERINGS", "money", "play", "readers"]
