title: The tangent plane of a saddle
view: {x: [-2, 2], y: [-2, 2], z: [-1.4, 1.4], azimuth: 55°, elevation: 24°}
axes: {grid: false, z_step: 1}
params: {a: {value: -0.6, min: -1.2, max: 1.2}, b: {value: 0.8, min: -1.2, max: 1.2}}
model: {"f(x, y)": (x^2 - y^2)/3, fx: "derivative(f(x, b), x, a)", fy: "derivative(f(a, y), y, b)"}
objects:
  - {type: surface, id: saddle, z: "f(x, y)", mesh: 8}
  - {type: curve, id: cut_x, point: [u, b, "f(u, b)"], range: [-2, 2], stroke: accent4}
  - {type: curve, id: cut_y, point: [a, u, "f(a, u)"], range: [-2, 2], stroke: accent4}
  - {type: line, id: tangents, count: 2, at: P, to: "[[1, 0, fx], [0, 1, fy]][index]", from: -self.to, stroke: ink}
  - {type: polygon, id: plane, at: P, fill: "rgba(gold, 0.8)", stroke: accent5,
     points: [[1, 1, fx + fy], [-1, 1, fy - fx], [-1, -1, -fx - fy], [1, -1, fx - fy]]}
  - {type: point, id: P, at: [a, b, "f(a, b)"], label: P}
  - {type: text, id: slopes, area: top_left, text: '$f_x = \val{fx:.2f}$, $f_y = \val{fy:.2f}$'}
steps:
  - {say: 'A saddle bends up along x, and down along y.', show: [saddle, P]}
  - {say: Each cut through P has a tangent., show: [cut_x, cut_y, tangents, slopes], stagger: 0.4}
  - {say: Together they span the tangent plane., show: plane, hide: [cut_x, cut_y], change: {saddle.opacity: 0.7}}
  - {say: 'At the saddle point it is level, and still crosses the surface.', change: {a: 0, b: 0, view.azimuth: 115°}, duration: 4}
checks:
  - {at: 0, expect: fx, near: 2*a/3, within: 1e-9}
  - {at: 0, expect: fy, near: -2*b/3, within: 1e-9}
