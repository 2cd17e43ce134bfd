"""CPU seconds to simulate some circuits. Run it as `python benchmarks/circuits.py`."""

import time

import animc


def part(kind: str, start: list[float], end: list[float], **keys: object) -> dict[str, object]:
    return {"type": kind, "from": start, "to": end, **keys}


BRIDGE = [
    part("battery", [0, -1], [0, 1], voltage="10*sin(2*pi*50*t)"),
    part("diode", [0, "2*index - 1"], [1, 0], count=2),
    part("diode", [-1, 0], [0, "2*index - 1"], count=2),
    part("capacitor", [1, 0], [-1, 0], capacitance="100 uF"),
    part("resistor", [1, 0], [-1, 0], resistance="1k"),
]
SOURCE = part("battery", [0, 0], [0, 1], voltage=5)


def ladder(rungs: int, ohms: str, farads: str) -> list[dict[str, object]]:
    return [
        SOURCE,
        part("resistor", ["index", 1], ["index + 1", 1], resistance=ohms, count=rungs),
        part("capacitor", ["index + 1", 1], ["index + 1", 0], capacitance=farads, count=rungs),
        part("wire", [0, 0], [rungs, 0]),
    ]


SCENES = {
    "RC, 1 s": {"objects": ladder(1, "1k", "1 mF")},
    "RC, 1 fs": {"objects": ladder(1, "1m", "1 pF")},
    "Ladder of 40 RC": {"objects": ladder(40, "1k", "10 uF")},
    "Bridge rectifier, 3 periods": {"objects": BRIDGE, "simulate": "60ms"},
    "Bridge rectifier, 50 periods": {"objects": BRIDGE, "simulate": 1},
}

if __name__ == "__main__":
    animc.load({"duration": 1, "objects": [SOURCE]}).data(at=0)
    for name, scene in SCENES.items():
        start = time.process_time()
        animc.load({"duration": 6, "view": {"x": [0, 1], "y": [0, 1]}, **scene}).data(at=0)
        print(f"{name:32}{time.process_time() - start:6.2f}")
