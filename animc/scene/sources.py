"""The keys that bring in words and numbers: translations and measured data."""

from animc.scene.forms import Spec


class Sourced(Spec):
    pass
