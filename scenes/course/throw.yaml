title: A throw that pauses at its apex
params: {v0: 14, alpha: 50°, g: 9.81, flight: 2*v0*sin(alpha)/g, group: {text: ""}}
duration: 17 + 3*flight
clock: max(0, time - 6)/3
events:
  - {id: apex, when: ball.vy < 0, pause: 6}
  - {id: landing, when: ball.y < 0, stop: true}
objects:
  - type: panel
    view: {x: [-1, 24], y: [-0.5, 10]}
    axes: {x_label: $x$ (m), y_label: $y$ (m)}
    objects:
      - {type: arc, angle: [0, alpha], radius: 2, label: "{degrees(alpha):.0f}°", stroke: muted}
      - {type: line, from: [ball.x, 0], to: ball.at, stroke: muted, dash: 8, start: apex.time, end: apex.time + 6, fade: 0.3}
      - {type: arrow, at: ball.at, vector: 0.25*ball.velocity, label: $\vec v$, stroke: accent2, end: landing.time}
      - {type: circle, id: ball, radius: 0.3, fill: accent1, velocity: {speed: v0, angle: alpha}, acceleration: [0, -g], trail: true}
      - {type: text, area: top_right, text: "{group}", bold: true}
captions:
  - {start: 0.5, end: 6, text: "{launch}"}
  - {start: apex.time, end: apex.time + 6, text: "{top}"}
  - {start: landing.time, text: "{range}"}
checks:
  - {expect: ball.x, near: v0^2*sin(2*alpha)/g}
  - {at: flight/2, expect: ball.y, near: (v0*sin(alpha))^2/(2*g)}
strings:
  en:
    launch: We throw a ball at {v0} metres per second, at {degrees(alpha):.0f} degrees.
    top: At the top, {ball.y:.1f} metres up, it moves only sideways.
    range: It lands {ball.x:.1f} metres away.
  de:
    launch: Wir werfen einen Ball mit {v0} m/s unter einem Winkel von {degrees(alpha):.0f}°.
    top: Im höchsten Punkt, in {ball.y:.1f} m Höhe, bewegt er sich nur waagerecht.
    range: Er landet {ball.x:.1f} m entfernt.
  he:
    launch: זורקים כדור במהירות של {v0} מטר לשנייה, בזווית של {degrees(alpha):.0f} מעלות.
    top: בשיא המסלול, בגובה {ball.y:.1f} מטר, הוא נע רק בכיוון האופקי.
    range: הוא נוחת במרחק {ball.x:.1f} מטר.
  ru:
    launch: Мяч брошен со скоростью {v0} м/с под углом {degrees(alpha):.0f}°.
    top: В верхней точке, на высоте {ball.y:.1f} м, он движется только горизонтально.
    range: Он падает на расстоянии {ball.x:.1f} м.
  ja:
    launch: ボールを速さ {v0} m/s、角度 {degrees(alpha):.0f}° で投げます。
    top: 高さ {ball.y:.1f} m の最高点では、水平方向にだけ動いています。
    range: "{ball.x:.1f} m 先に着地します。"
