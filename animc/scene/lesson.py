"""The keys that make a scene a lesson: parts, captions and sound."""

from animc.scene.forms import Spec


class Narrated(Spec):
    pass
