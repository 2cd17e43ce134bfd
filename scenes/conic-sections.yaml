title: A plane cuts a cone
view: {x: [-2.1, 2.1], y: [-2.1, 2.1], z: [-2, 2], azimuth: -125°, elevation: 24°}
params: {tilt: {value: 0°, min: 0°, max: 80°}}
model:
  e: sqrt(2)*sin(tilt)  # the eccentricity, for a cone whose side rises at 45°
  plane(x): 0.75 + (x + 0.5)*tan(tilt)
  cut(u): "[cos(u), sin(u), 1] * plane(0)/(1 - tan(tilt)*cos(u))"  # where it meets the line u of the cone
objects:
  - {type: cone, count: 2, from: [0, 0, 2 - 4*index], to: [0, 0, 0], radius: 2, open: true, fill: "rgba(accent7, 0.55)"}
  - {type: surface, z: plane(x), resolution: 1, fill: "rgba(gold, 0.55)", stroke: none}
  - {type: curve, point: cut(u), range: [-pi, pi], stroke: accent2, stroke_width: 6}
  - {type: text, area: top_left, text: 'Eccentricity $e = \val{e:.2f}$'}
steps:
  - {say: A level plane cuts the cone in a circle.}
  - {say: 'Tilt it, and the circle becomes an ellipse.', change: {tilt: 24°}, duration: 3, wait: 1}
  - {say: 'Parallel to the side of the cone, it cuts a parabola.', change: {tilt: 45°}, duration: 3, wait: 1}
  - {say: 'Steeper still, it meets both halves: a hyperbola.', change: {tilt: 80°, view.azimuth: -160°}, duration: 4}
checks:
  - {at: 0, expect: "cut(1)[2]", near: "plane(cut(1)[0])", within: 1e-9}
  - {at: 0, expect: "length([cut(1)[0], cut(1)[1]])", near: "abs(cut(1)[2])", within: 1e-9}
