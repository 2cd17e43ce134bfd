duration: 8
theme: {font_size: 44, stroke_width: 5}
objects:
  - type: plot
    x_label: t (s)
    series:
      - {y: exp(-t/3) * cos(4*t), label: swing}
      - {y: exp(-t/3), label: envelope, dash: 16}
