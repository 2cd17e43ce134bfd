title: Keyframes
duration: 5  # seconds
hold: 1  # Stays on the last picture for a second.
size: 1280x720  # Without a view, places are pixels from the top left.

objects:
  - type: text
    text: Things that move
    at: [640, 140]
    font_size: 72
    bold: true

  - type: line
    from: [340, 205]
    to: [940, 205]
    stroke: accent1
    stroke_width: 6
    reveal: {from: 0, to: 1, duration: 1, ease: ease_out}  # A tween goes from one value to another.

  - type: circle
    radius: 70
    fill: accent1
    at:
      keys:  # Each is [time, value], and may name an easing.
        - [0.5, [340, 330]]
        - [2, [340, 520], ease_out_bounce]
        - [3.5, [340, 520]]
        - [5, [340, 330], ease_in_out]

  - type: rect
    at: [640, 450]
    size: 140
    corner: 20
    rotation: {from: 0, to: 180°, start: 1, duration: 2.5, ease: ease_in_out}
    fill: {keys: [[1, accent2], [2.5, accent5], [4, accent2]]}  # Colours blend too.

  - type: star
    at: [940, 450]
    radius: 80 + 10*sin(2*pi*t)  # Any value can be a formula.
    fill: accent4
