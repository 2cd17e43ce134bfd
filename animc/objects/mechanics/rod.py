"""The `rod` object."""

from __future__ import annotations

from animc.objects.mechanics.link import LinkBuilder
from animc.schema.mechanics.apparatus import RodSpec


class RodBuilder(LinkBuilder[RodSpec]):
    spec_type = RodSpec
