title: Euler beside RK4
duration: 12
dt: 0.02
model:
  r'': -r / length(r)^3  # stepped by RK4, the default
  r(0): [1, 0]
  r'(0): [0, 1]
  p(0): [1, 0]  # the same planet, stepped by the rule below
  v(0): [0, 1]
  E_rk4: length(r')^2/2 - 1/length(r)
  E_euler: length(v)^2/2 - 1/length(p)
events:
  - {every: dt, set: {p: p + v*dt, v: v - p/length(p)^3 * dt}}
objects:
  - {type: text, area: top, text: "One orbit, one time step, two methods", font_size: 40, bold: true}
  - type: panel
    area: left
    view: auto
    objects:
      - {type: circle, radius: 0.13, fill: accent5}
      - {type: circle, at: r, radius: 10px, fill: accent1, trail: true}
      - {type: circle, at: p, radius: 10px, fill: accent2, trail: true}
  - type: plot
    area: right
    x_label: Time
    y_label: Energy
    series:
      - {y: E_euler, label: Euler, stroke: accent2}
      - {y: E_rk4, label: RK4, stroke: accent1}
checks:
  - {always: abs(E_rk4 + 0.5) < 1e-8}
  - {at: 2*pi, expect: r, near: [1, 0]}
  # Euler's first step adds dt² to both v² and r².
  - {at: 0.02, expect: E_euler, near: (1 + dt^2)/2 - 1/sqrt(1 + dt^2), within: 1e-12}
  - {at: end, expect: E_euler > -0.4}
