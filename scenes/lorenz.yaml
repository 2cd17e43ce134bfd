title: The Lorenz attractor
theme: dark
duration: 16
simulate: 24
dt: 0.005
params: {rho: {value: 28, min: 10, max: 30}}
view: {x: [-22, 22], y: [-28, 28], z: [0, 50], azimuth: -80° + 3°*time, elevation: 15°}
axes: true
objects:
  - type: sphere
    id: p
    count: 2
    model: {r': "[10*(r[1] - r[0]), r[0]*(rho - r[2]) - r[1], r[0]*r[1] - 8/3*r[2]]", r(0): [-8, 8, 27 + index/1000]}
    at: r
    radius: 9px
    fill: "[accent1, accent2][index]"
    trail: {stroke_width: 1.6}
  - {type: text, area: top_left, text: "Two starts, 0.001 apart. Distance now: {length(p[0].at - p[1].at):.3f}"}
checks:
  # Every orbit stays in Lorenz's trapping ball, and yet the two part company.
  - {always: "length(p[0].at - [0, 0, rho + 10]) < 1.04*(rho + 10)"}
  - {at: 1, expect: "length(p[0].at - p[1].at)", near: 0, within: 0.01}
