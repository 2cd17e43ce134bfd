title: The Taylor series of the sine
params: {n: {value: 1, min: 1, max: 15}}
view: {x: [-9.6, 9.6], y: [-2.6, 2.6], stretch: true}
axes: {style: cross}
model:
  term(x, k): (-1)^k * x^(2*k + 1) / factorial(2*k + 1)
  # While n glides to the next whole number, the newest term grows in.
  taylor(x): sum(min(n - k, 1) * term(x, k) for k in range(n))
objects:
  - {type: curve, id: sine, y: sin(x), stroke: muted, stroke_width: 7, opacity: 0.5}
  - {type: curve, id: series, y: taylor(x), stroke: accent2, stroke_width: 4}
  - {type: text, id: sum, area: top_left, font_size: 34, text: '$\sin x \approx x$'}
steps:
  - {say: Near 0 the sine is almost a straight line., show: [series, sum]}
  - {say: A cubic term bends the line., change: {n: 2, sum.text: '$\sin x \approx x - \frac{x^3}{3!}$'}}
  - say: The next term bends it back.
    change: {n: 3, sum.text: '$\sin x \approx x - \frac{x^3}{3!} + \frac{x^5}{5!}$'}
  - change: {sum.text: '$\sin x \approx x - \frac{x^3}{3!} + \frac{x^5}{5!} - \dots$'}
  - {say: With each term it follows the sine further., change: {n: 12}, duration: 7, ease: linear}
checks:
  - {at: 0, expect: 'sum(term(2, k) for k in range(12))', near: sin(2), within: 1e-12}
