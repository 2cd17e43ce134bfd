title: Easing
size: 800x450
duration: 4
hold: 1
objects:
  - type: text
    text: Four ways from here to there
    area: top
    bold: true
    font_size: 28
    opacity: {from: 0, to: 1, duration: 1}
  - type: group
    count: 4
    at: [0, 150 + 80*index]
    objects:
      - {type: line, from: [100, 0], to: [700, 0], stroke: "mix(paper, muted, 0.35)"}
      - type: text
        text: '{["linear", "ease_in", "ease_out", "ease_in_out"][index]}'
        at: [86, -18]
        anchor: bottom_left
        fill: muted
  - {type: circle, id: steady, radius: 14, at: [{from: 100, to: 700, duration: 4}, 150]}
  - {type: circle, id: late, radius: 14, at: [{from: 100, to: 700, duration: 4, ease: ease_in}, 230]}
  - {type: circle, id: early, radius: 14, at: [{from: 100, to: 700, duration: 4, ease: ease_out}, 310]}
  - {type: circle, id: both, radius: 14, at: [{from: 100, to: 700, duration: 4, ease: ease_in_out}, 390]}
checks:
  - {at: 1, expect: steady.x, near: 250, within: 1e-9}
  - {at: 1, expect: late.x, near: 137.5, within: 1e-9}
  - {at: 1, expect: early.x, near: 362.5, within: 1e-9}
  - {at: 1, expect: both.x, near: 175, within: 1e-9}
