"""The keys that tune a scene's golden test."""

from animc.scene.forms import Spec


class Tested(Spec):
    pass
