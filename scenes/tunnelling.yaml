title: An electron tunnels
duration: 4
simulate: 3e-14
model: {d: 0.3, hbar: 1.0546e-34, m: 9.109e-31, eV: 1.602e-19}
view: {x: [-14, 14], y: [-0.95, 1.2], stretch: true}
axes: {x_label: $x$ in nm, y_label: '$|\psi|$ and $\mathrm{Re}\,\psi$', grid: false}
objects:
  - type: grid
    id: wave
    cells: 800
    range: {x: [-20, 20]}
    model:  # Schrödinger's equation, with x in nm
      psi': 1i*(hbar/(2*m)*1e18*laplace(psi) - (1.3*eV if abs(x) < d/2 else 0)/hbar*psi)
      psi(0): exp(-(x + 8)^2/8 + 1i*sqrt(2*m*eV)/hbar*1e-9*x)/(4*pi)^0.25
  - {type: rect, anchor: bottom, size: [d, 1], fill: muted, label: {text: 1.3 eV, side: above}}
  - {type: curve, y: 'sample(wave.psi.re, x)', stroke: accent2, stroke_width: 2}
  - {type: curve, y: 'sample(abs(wave.psi), x)', stroke: accent1, fill: 'rgba(accent1, 0.25)'}
  - {type: text, area: top, text: 'An electron of 1 eV is past the barrier with $P = \val{100*sum(abs(wave.psi)^2*(wave.x > d/2))*0.05:.0f}\,\%$'}
checks: [{expect: sum(abs(wave.psi)^2)*0.05, near: 1, within: 1e-5}]
