title: A prism and its spectrum
theme: dark
params: {incidence: {value: 65°, min: 45°, max: 80°}}
view: {x: [-5.5, 8.5], y: [-4.4, 2.8]}
model:
  n(w): 1.6 + 22000/w^2  # w in nm; it disperses twice as much as flint glass
  entry: [-0.866, 0.5]
  source: "entry - polar(7, incidence - 30°)"
  inside: asin(sin(incidence)/n(589.3))
objects:
  - {type: polygon, sides: 3, radius: 2, refractive_index: n(wavelength)}
  - {type: line, id: screen, from: [7.5, -20], to: [7.5, 2], opaque: true}
  - {type: ray, id: light, at: source, towards: entry, wavelength: white, stroke_width: 5}
  - {type: text, area: top_right, text: 'deviation {degrees(incidence - 30° - atan2(light.direction.y, light.direction.x)):.1f}°'}
steps:
  - {say: 'Glass bends violet light more than red, so white light fans out.', show: light}
  - {say: The deviation first falls and then rises again., change: {incidence: 48°}, duration: 1.5}
  - {say: It is least where the way through is symmetric., change: {incidence: asin(n(589.3)/2)}, duration: 1.5}
checks:
  - {at: 0, expect: light.direction, near: "polar(1, 30° - asin(n(589.3)*sin(60° - inside)))"}
