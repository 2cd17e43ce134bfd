"""Circuits for tests, written as parts between numbered nodes."""

from tests.scenes import load


def place(node):
    """No three nodes are in line, as they lie on a parabola."""
    return [node, node * node]


def text_of(*parts, more="", duration=1):
    """Each part is its type, its two nodes, and then its other keys as YAML."""
    lines = [
        f"  - {{type: {kind}, from: {place(a)}, to: {place(b)}{''.join(f', {key}' for key in keys)}}}"
        for kind, a, b, *keys in parts
    ]
    return "\n".join([f"duration: {duration}", "view: auto", "objects:", *lines, more])


def circuit(*parts, **options):
    return load(text_of(*parts, **options))


def battery(a, b, volts, name="B"):
    return "battery", a, b, f"id: {name}", f'voltage: "{volts}"'


def resistor(a, b, ohms, name="R"):
    return "resistor", a, b, f"id: {name}", f'resistance: "{ohms}"'


def capacitor(a, b, farads, name="C", initial=0):
    return "capacitor", a, b, f"id: {name}", f'capacitance: "{farads}"', f"initial: {initial}"


def inductor(a, b, henries, name="L", initial=0):
    return "inductor", a, b, f"id: {name}", f'inductance: "{henries}"', f"initial: {initial}"


def switch(a, b, closed, name="S"):
    return "switch", a, b, f"id: {name}", f"closed: {closed}"


def diode(a, b, name="D"):
    return "diode", a, b, f"id: {name}"
