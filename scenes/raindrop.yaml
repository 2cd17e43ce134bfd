title: A raindrop and the rainbow's 42°
theme: dark
params: {b: {value: 0.45, min: 0.1, max: 0.99}}
view: {x: [-4.4, 1.8], y: [-2.3, 1.25]}
model: {n(w): 1.3242 + 3090/w^2, i: asin(b), r: asin(b/n(589.3))}  # water, with w in nm
objects:
  - {type: circle, radius: 1, refractive_index: n(wavelength)}
  - {type: ray, id: sunlight, count: 40, at: [-6, (index + 0.5)/count], reflect_at: 2, arrows: false,
     stroke: ink, stroke_width: 1.2, opacity: 0.35}
  - {type: ray, id: light, at: [-6, b], wavelength: white, reflect_at: 2, stroke_width: 4}
  - {type: text, area: bottom_right, font_size: 48, text: '{degrees(acos(-light.direction.x)):.1f}°'}
steps:
  - {say: 'Light is refracted, partly reflected at the back, and refracted again.', show: light}
  - {say: 'The higher it enters, the wider the angle, but only up to 42°.', change: {b: 0.861}, duration: 2.5}
  - {say: 'Many rays leave near that angle. That is the rainbow.', show: sunlight}
checks:
  - {at: 0, expect: acos(-light.direction.x), near: 4*r - 2*i}
  - {at: 0, expect: degrees(max(acos(-sunlight.direction.x))), near: 42, within: 0.1}
