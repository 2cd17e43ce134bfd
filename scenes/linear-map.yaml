title: A matrix moves the plane
params: {M: [[1, 0], [0, 1]]}
theme: {font_size: 38}
view: {x: [-4.8, 4.8], y: [-2.7, 2.7]}
objects:
  - type: group
    matrix: M
    objects:
      - {type: line, count: 82, rotation: 90° * (index % 2), from: [0, index // 2 - 20], to: [1, index // 2 - 20],
         extend: true, stroke: muted, stroke_width: 3 if index // 2 == 20 else 1.2, opacity: 0.6}
      - {type: rect, at: [0.5, 0.5], size: 1, fill: "rgba(accent3, 0.35)"}
      - {type: circle, radius: 1, stroke: accent3}
      - {type: arrow, to: [1, 0], stroke: accent1, stroke_width: 6, label: $\vec e_1$}
      - {type: arrow, to: [0, 1], stroke: accent2, stroke_width: 6, label: $\vec e_2$}
  - {type: text, area: top_left, box: true,
     text: '$M = \begin{pmatrix} \val{M[0][0]:.1f} & \val{M[0][1]:.1f} \\
       \val{M[1][0]:.1f} & \val{M[1][1]:.1f} \end{pmatrix}$'}
  - {type: text, area: top_right, box: true, text: '$\det M = \val{det(M):.2f}$'}
steps:
  - {say: The columns of a matrix say where the two unit vectors go.}
  - {say: A shear keeps every area., change: {M: [[1, 1], [0, 1]]}, duration: 2.5}
  - {say: The determinant is the factor by which areas grow., change: {M: [[2, -1], [1, 1]]}, duration: 2.5}
  - {say: 'If it is zero, the plane falls onto a line.', change: {M: [[2, -1], [1, -0.5]]}, duration: 2.5}
  - {say: 'If it is negative, the plane is mirrored.', change: {M: [[2, -1], [0, -1]]}, duration: 2.5}
checks:
  - {at: 0, expect: "det([[2, -1], [1, 1]])", near: 3}
  - {at: 0, expect: "[[2, -1], [1, 1]] @ [1, 0]", near: [2, 1]}
