duration: 2
theme: {font_size: 44, stroke_width: 5}
objects:
  - type: panel
    area: left
    view: {x: [-2, 2], y: [-2, 2]}
    axes: true
    objects: [{type: circle, radius: 0.3, at: "polar(1.5, t)"}]
  - type: panel
    area: right
    background: midnightblue
    objects: [{type: circle, radius: 300, at: [480, 600], fill: gold}]
