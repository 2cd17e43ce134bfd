title: Vertical throw
duration: 10
dt: 0.05
integrator: symplectic_euler
params: {v0: 25, g: 9.81}
model:
  y'': -g
  y'(0): v0
view: {x: [-5, 5], y: [-200, 50], stretch: true}
axes: {x_label: $x$ in m, y_label: Height $y$ in m}
objects:
  - type: circle
    at: [0, y]
    radius: 14px
    fill: "#e63946"
  - type: text
    area: top
    text: "$t$ = {t:.2f} s        $y$ = {y:.1f} m        $v$ = {y':.1f} m/s"
checks:
  # The classroom loop falls short of v0*t - g*t²/2 by g*t*dt/2.
  - {at: 2.5, expect: y, near: 31.230625, within: 1e-6}
  - {at: 10, expect: y, near: -242.9525, within: 1e-6}
