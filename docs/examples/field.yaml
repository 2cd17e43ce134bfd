duration: 2
view: {x: [-4, 4], y: [-2.25, 2.25]}
objects:
  - {type: field, fill: "colormap(viridis, exp(-(x^2 + y^2)/4))"}
  - {type: field, vector: [-y, x], spacing: 0.5, stroke: white, stroke_width: 5}
