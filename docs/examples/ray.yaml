duration: 2
theme: {stroke_width: 6}
view: {x: [-4, 4], y: [-2.25, 2.25]}
objects:
  - {type: polygon, at: [-1, 0.3], sides: 3, radius: 1.6, refractive_index: 1.5 + 20000/wavelength^2}
  - {type: line, from: [3.3, -2], to: [3.3, 1], mirror: true}
  - {type: ray, at: [-4, -0.2], angle: 22°, wavelength: white}
