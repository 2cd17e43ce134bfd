title: A block on an incline
params: {theta: {value: 30°, min: 5°, max: 35°}, mu: {value: 0.4, min: 0, max: 1}}
view: {x: [-8.4, 1.6], y: [-1, 4.6]}
forces: [{type: gravity}]
model: {top: "polar(7.6, 180° - theta)", g: 9.81}
objects:
  - {type: ground, id: ramp, points: [top, [0, 0], [30, 0]], friction: mu}
  - {type: line, to: [top.x, 0], stroke: muted, stroke_width: 2, dash: 8}
  - {type: arc, radius: 1.2, angle: [180° - theta, 180°], stroke: muted, label: '{degrees(theta):.0f}°'}
  - {type: rect, id: block, at: [0.7*top.x, 6], size: [1.2, 0.7], mass: 2, rigid: true, rest_on: ramp,
     fill: "mix(paper, muted, 0.2)"}
  - {type: free_body, id: forces, of: block, components: true, force_scale: 0.09}
  - {type: text, id: law, area: top_right, font_size: 40, text: '$a = g\,(\sin\theta - \mu\cos\theta)$'}
steps:
  - {say: 'Weight, the normal force and friction act on the block.', show: forces}
  - {say: Along the slope the weight outdoes friction., show: law}
  - {say: So the block slides., run: 1.7, speed: 0.5}
  - {say: 'Below the angle of friction, it stays where it is.', rerun: {theta: 20°}, hide: law, run: 1}
checks:
  - {at: 1, expect: block.speed, near: "max(0, g*(sin(theta) - mu*cos(theta)))"}
  - {at: 1, expect: length(block.normal), near: block.mass * g * cos(theta)}
