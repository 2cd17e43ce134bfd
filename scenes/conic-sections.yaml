title: A plane cuts a cone
view: {x: [-2.4, 2.4], y: [-2.4, 2.4], z: [-2, 2], azimuth: -62°, elevation: 16°}
params: {tilt: {value: 0°, min: 0°, max: 80°}}
model:
  e: sqrt(2)*sin(tilt)  # the eccentricity, for a cone whose side rises at 45°
  h(u): 0.7/(1 - tan(tilt)*cos(u))  # where the plane z = 0.7 + x·tan(tilt) meets the cone, towards the angle u
  cut(u): h(u)*[cos(u), sin(u), 1]
objects:
  - {type: cone, count: 2, from: [0, 0, 2 - 4*index], to: [0, 0, 0], radius: 2, open: true, fill: "rgba(accent7, 0.55)"}
  - {type: surface, z: 0.7 + x*tan(tilt), fill: "rgba(accent5, 0.5)", stroke: none}
  - {type: curve, point: cut(u), range: [-pi, pi], stroke: accent2, stroke_width: 6}
  - {type: text, area: top_left, text: 'Eccentricity $e = \val{e:.2f}$'}
steps:
  - {say: A level plane cuts the cone in a circle.}
  - {say: 'Tilt it, and the circle becomes an ellipse.', change: {tilt: 28°}, duration: 3, wait: 1}
  - {say: 'Parallel to the side of the cone, it cuts a parabola.', change: {tilt: 45°}, duration: 3, wait: 1}
  - {say: 'Steeper still, it meets both halves: a hyperbola.', change: {tilt: 72°, view.azimuth: -30°}, duration: 4}
checks:
  - {at: 0, expect: "cut(1)[2]", near: "0.7 + cut(1)[0]*tan(tilt)", within: 1e-9}
  - {at: 0, expect: "length([cut(1)[0], cut(1)[1]])", near: "abs(cut(1)[2])", within: 1e-9}
