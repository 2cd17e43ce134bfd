duration: 2
objects:
  - {type: ellipse, at: [640, 360], size: [800, 320], rotation: -10° * t}
