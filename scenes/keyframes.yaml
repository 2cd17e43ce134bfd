title: Keyframes
size: 750x480
duration: 5
fps: 60
theme: {base: dark, font_size: 22}
model:
  x: {keys: [[0, 100], [1.5, 650], [2.5, 650], [4, 100]]}
  jump: {keys: [[0, 100], [2, 300], [2, 450], [4, 650]]}  # two keys at one time
objects:
  - {type: line, count: 2, at: [100, 100 + 120*index], to: [550, 0], stroke: muted, stroke_width: 2, dash: [2, 6]}
  - {type: text, at: [80, 50], anchor: left, text: "Go, wait, come back"}
  - {type: circle, at: [x, 100], radius: 20}
  - {type: text, at: [80, 170], anchor: left, text: Jump}
  - {type: circle, at: [jump, 220], radius: 20}
  - {type: circle, at: [115, 350], radius: 34, fill: {keys: [[0, gold], [2, crimson], [4, gold]]}}
  - {type: circle, at: [245, 350], radius: {keys: [[0, 12], [2, 44], [4, 12]], ease: ease_in_out}}
  - {type: rect, at: [375, 350], size: 58, corner: 8, rotation: {keys: [[0, 0], [4, 360°]], ease: ease_in_out}}
  - {type: star, at: [505, 350], radius: 30, rotation: 180°, scale: {keys: [[0, 0.5], [2, 1.5], [4, 0.5]]}}
  - {type: circle, at: [635, 350], radius: 34, opacity: {keys: [[0, 1], [2, 0.1], [4, 1]]}}
  - {type: text, at: [115, 425], text: colour}
  - {type: text, at: [245, 425], text: radius}
  - {type: text, at: [375, 425], text: rotation}
  - {type: text, at: [505, 425], text: scale}
  - {type: text, at: [635, 425], text: opacity}
checks:
  - {at: 0.75, expect: x, near: 375}
  - {at: 2, expect: x, near: 650}
  - {at: 5, expect: x, near: 100}
  - {at: 2, expect: jump, near: 450}
