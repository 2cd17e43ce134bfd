title: A capacitor on a square wave
duration: 6
simulate: 20ms
hold: 1
params: {R: 1000, C: 1e-6, period: 10ms}
model:
  source: 5 if t % period < period/2 else 0
  U': (source - U)/(R*C)
objects:
  - {type: text, area: top, text: '$RC\,\dot U = U_0 - U$, with $RC = \val{1000*R*C:.1f}$ ms'}
  - type: plot
    y_label: Voltage in V
    series:
      - {y: source, label: '$U_0$', stroke: accent2}
      - {y: U, label: '$U$', stroke: accent1}
checks:
  - {at: 1ms, expect: U, near: 5*(1 - 1/e)}
  - {at: 6ms, expect: U, near: 5*(1 - exp(-5))/e}
