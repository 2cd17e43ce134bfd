duration: 2
objects:
  - {type: rect, at: [400, 360], size: [480, 320], corner: 40}
  - {type: rect, at: [900, 600], size: [200, 240*t], anchor: bottom}
