title: Small text that scrolls and counts
size: 1080p
duration: 10
objects:
  - type: text
    count: 60
    at: [60 + 900*(index % 2), 60 + 40*floor(index/2) - 60*t]
    anchor: left
    font_size: 20
    text: "Run {index}: the period is {2*pi*sqrt((1 + index + floor(t))/9.81):.4f} s, and $E = mgh$ stays as it was"
