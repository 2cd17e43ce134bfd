duration: 2
theme: {font_size: 72}
objects:
  - {type: text, text: Free fall, area: top, bold: true}
  - {type: text, text: '$s = \frac{1}{2} g t^2 = \val{9.81*t^2/2:.1f}\,\mathrm{m}$', at: [640, 360]}
  - {type: text, text: "t = {t:.1f} s", area: bottom, box: true}
