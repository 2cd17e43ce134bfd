title: Radioactive decay
duration: 8
params: {half_life: {value: 2, min: 0.5, max: 6}}
objects:
  - type: panel
    area: [0, 10%, 42%, 90%]
    view: {x: [-1.5, 20.5], y: [-1.5, 20.5]}
    objects:
      - type: circle
        id: atom
        count: 400
        model: {intact: t < -half_life*ln(1 - random())/ln(2)}
        at: [index % 20, floor(index/20)]
        radius: 0.4 if intact else 0.15
        fill: accent2 if intact else muted
  - type: plot
    area: [42%, 10%, 58%, 90%]
    x_label: Time in s
    y_label: Nuclei left
    series:
      - {y: 400*0.5^(t/half_life), label: '$N_0 \cdot 2^{-t/T}$', dash: 8, stroke: muted}
      - {y: sum(atom.intact), label: counted, stroke: accent2}
  - {type: text, area: top, text: "Chance for each nucleus, a law for all", font_size: 40, bold: true}
checks:  # within three standard deviations
  - {at: half_life, expect: sum(atom.intact), near: 200, within: 30}
