title: A solid of revolution
view: {x: [-0.5, 7], y: [-2.2, 2.2], z: [-2.2, 2.2], azimuth: -68°, elevation: 18°}
params: {slices: {value: 14, min: 4, max: 40}}
model: {f(x): 1.3 + 0.7*sin(x), V: "integral(pi*f(x)^2, x, 0, 2*pi)", n: round(slices), dx: 2*pi/n}
objects:
  - {type: arrow, from: [-0.7, 0, 0], to: [7.3, 0, 0], stroke: ink, stroke_width: 3, label: $x$}
  - {type: surface, id: solid, point: [v, f(v)*sin(u), f(v)*cos(u)], range: {u: [0, 0], v: [0, 2*pi]}, mesh: [0, 12]}
  - {type: group, id: region, axis: [-1, 0, 0], rotation: 0, objects: [
      {type: surface, point: [u, 0, v*f(u)], range: {u: [0, 2*pi]}, resolution: [48, 1], fill: "rgba(accent2, 0.55)", stroke: none},
      {type: curve, point: [u, 0, f(u)], range: [0, 2*pi], stroke: accent2, stroke_width: 5}]}
  - {type: cylinder, id: discs, count: n, at: [(index + 0.5)*dx, 0, 0], from: [-0.4*dx, 0, 0], to: -self.from,
     radius: f(self.x), fill: accent7, scale: 0}
  - {type: text, id: volume, area: top, text: '$V = \pi \int_0^{2\pi} f(x)^2\,dx = \val{V:.2f}$'}
steps:
  - {say: Take the region under a graph., show: region}
  - {say: Turn it about the x axis., change: {region.rotation: 2*pi, solid.range.u: [0, 2*pi]}, duration: 5}
  - {say: 'Each slice is a disc, with the radius $f(x)$.', hide: [solid, region], change: {discs.scale: 1}, effect: fade}
  - {say: Their volumes add up to an integral., show: volume}
checks:
  # Over a whole period, the square of a + b·sin x has the mean a² + b²/2.
  - {at: 0, expect: V, near: 2*pi^2*(1.3^2 + 0.7^2/2), within: 1e-9}
  - {at: 0, expect: sum(pi*discs.radius^2*dx), near: V, within: 1e-9}
