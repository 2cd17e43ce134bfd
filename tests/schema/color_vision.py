"""How far apart colours look, with normal sight and with each kind of dichromacy."""

import numpy as np

# Machado, Oliveira and Fernandes (2009) at full severity, on linear RGB.
SIGHTS = {
    "normal": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
}  # fmt: skip
# Ottosson's Oklab, in which 2 hundredths are just noticeable.
_TO_CONES = [[0.41222147, 0.53633254, 0.05144599], [0.2119035, 0.68069955, 0.10739696], [0.08830246, 0.28171884, 0.6299787]]  # fmt: skip
_TO_OKLAB = [[0.21045426, 0.79361779, -0.00407205], [1.9779985, -2.42859221, 0.45059371], [0.02590404, 0.78277177, -0.80867577]]  # fmt: skip


def oklab(colors, sight="normal"):
    levels = np.array(colors, float)[:, :3] / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    seen = (linear @ np.transpose(SIGHTS[sight])).clip(0, 1)
    return 100 * np.cbrt(seen @ np.transpose(_TO_CONES)) @ np.transpose(_TO_OKLAB)


def least_distance(colors, sight):
    points = oklab(colors, sight)
    return np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)].min()
