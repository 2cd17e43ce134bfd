title: The circumcircle, with ruler and compass
theme: {font_size: 38}
view: {x: [-5.6, 5.6], y: [-4.2, 3.4]}
define:
  bisector:
    params: {P: [0, 0], Q: [1, 0]}
    objects:
      - {type: circle, id: p, at: P, radius: "0.58*distance(P, Q)", stroke: muted, stroke_width: 2}
      - {type: circle, id: q, at: Q, radius: p.radius, stroke: muted, stroke_width: 2}
      - {type: line, id: line, from: "intersect(p, q, 0)", to: "intersect(p, q, 1)", extend: true, stroke: accent1}
      - {type: angle, id: mark, points: [Q, "midpoint(P, Q)", line.from], radius: 26px, stroke: accent1}
objects:
  - {type: bisector, id: c, P: A, Q: B}
  - {type: bisector, id: a, P: B, Q: C}
  - {type: polygon, points: [A, B, C], stroke: ink}
  - {type: circle, id: ring, at: M, radius: "distance(M, A)", stroke: accent2, stroke_width: 5}
  - {type: point, id: A, at: [-2.4, -1.3], label: {text: A, side: below_left}}
  - {type: point, id: B, at: [2.3, -1.5], label: {text: B, side: below_right}}
  - {type: point, id: C, at: [-0.6, 2.6], label: {text: C, side: above_left}}
  - {type: point, id: M, at: "intersect(a.line, c.line)", fill: accent2, label: M}
steps:
  - {say: Draw two circles of one size about A and B., show: [c.p, c.q]}
  - {say: The line through their crossings is as far from A as from B., show: [c.line, c.mark]}
  - {say: Do the same for B and C., hide: [c.p, c.q], show: a}
  - {say: The two lines meet equally far from all three corners., hide: [a.p, a.q], show: M}
  - {say: So one circle passes through them all., show: ring}
  - {say: That holds for any triangle., change: {C.at: [-2.7, 0.8]}, duration: 3}
checks:
  - {at: 0, expect: "[distance(M, B), distance(M, C)]", near: [ring.radius, ring.radius]}
