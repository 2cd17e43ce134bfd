title: Hooke's law from measurements
duration: 5
data:  # These data are made up.
  run:
    rows:
      F: [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0]
      s: [2.4, 3.7, 6.5, 7.6, 10.5, 11.5, 14.6, 15.8]
fits:
  hooke: {data: run, x: F, y: s, y_error: 0.5, formula: 100*F/k + c, guess: {k: 10, c: 0}}
objects:
  - type: plot
    title: Stretching a spring
    reveal: min(time/3, 1)
    view: {x: [0, 4.5], y: [0, 18]}
    x_label: force $F$ in N
    y_label: extension $s$ in cm
    series:
      - {fit: hooke, label: '$s = F/k + c$', stroke: accent2}
      - {data: run, x: F, y: s, x_error: 0.08, y_error: 0.5, label: measured, stroke: accent1}
    objects:
      - {type: text, start: 3, fade: 0.5, at: [4.3, 3], anchor: right, font_size: 40, fill: accent2,
         text: '$k = (\val{hooke.k:.1f} \pm \val{hooke.k_error:.1f})$ N/m'}
checks:
  - {expect: 100/hooke.k, near: 'sum((run.F - mean(run.F))*run.s) / sum((run.F - mean(run.F))^2)'}
  - {expect: hooke.c_error, near: '0.5*sqrt(mean(run.F^2) / sum((run.F - mean(run.F))^2))'}
