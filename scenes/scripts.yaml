title: One label in many scripts
duration: 4
model:
  v: 9.81 * t
objects:
  - {type: text, text: Free fall in many scripts, area: top, bold: true, font_size: 40}
  - type: group
    count: 7
    at: [0, 146 + 80*index]
    objects:
      - {type: line, from: [80, -40], to: [1200, -40], stroke: "mix(paper, muted, 0.25)", stroke_width: 1.5}
      - type: text
        text: '{["Latin", "Greek", "Cyrillic", "Hebrew", "Arabic", "Japanese", "Chinese"][index]}'
        at: [80, 0]
        anchor: left
        fill: accent1
  - {type: text, at: [300, 146], anchor: left, text: 'Der Körper fällt (ohne Reibung) mit $v = gt = \val{v:.1f}$ m/s.'}
  - {type: text, at: [300, 226], anchor: left, text: 'Η ταχύτητα του σώματος είναι {v:.1f} m/s.'}
  - {type: text, at: [300, 306], anchor: left, text: 'Скорость тела равна {v:.1f} м/с.'}
  - {type: text, at: [1200, 386], anchor: right, text: 'אחרי {t:.1f} שניות (ללא חיכוך) הדרך היא $h = \tfrac12 gt^2$, ראו תרגיל [3].'}
  - {type: text, at: [1200, 466], anchor: right, text: 'سرعة الجسم تساوي {v:.1f} متر في الثانية.'}
  - {type: text, at: [300, 546], anchor: left, text: '物体の速さは毎秒{v:.1f}メートルです。'}
  - {type: text, at: [300, 626], anchor: left, text: '物体的速度为每秒{v:.1f}米，与质量无关。'}
checks:
  - {at: 2, expect: v, near: 19.62, within: 1e-12}
