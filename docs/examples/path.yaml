duration: 2
objects:
  - type: path
    d: M 0 220 C -460 -80 -160 -360 0 -120 C 160 -360 460 -80 0 220 Z
    at: [640, 360]
    fill: crimson
