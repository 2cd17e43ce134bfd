duration: 2
objects:
  - type: group
    at: [640, 360]
    rotation: -10° * t
    objects:
      - {type: rect, size: [640, 180], corner: 30}
      - {type: circle, count: 2, at: [400*index - 200, 110], radius: 80, fill: ink}
