title: Dice and the central limit theorem
params: {n: {value: 1, min: 1, max: 10}, throws: 4000}
view: {x: [0, 54], y: [0, 0.19], stretch: true}
axes: {x_label: Sum of the dice, y_label: Share of the throws}
model:
  dice: round(n)
  gauss(x, mu, sigma): exp(-((x - mu)/sigma)^2/2) / (sigma*sqrt(2*pi))
objects:
  - {type: circle, id: throw, count: throws, visible: false,
     model: {total: 'sum(randint(1, 6) for k in range(dice))'}}
  - type: rect
    count: 60
    model: {share: mean(throw.total == index + 1)}
    at: [index + 1, self.size.y/2]
    size: [0.85, 'smooth(share, 0.3)']
    fill: accent1
  - {type: curve, id: bell, y: 'gauss(x, smooth(3.5*dice, 0.3), smooth(sqrt(35/12*dice), 0.3))', stroke: accent2}
  - {type: text, area: top_right, font_size: 36, text: 'Dice in each of {throws} throws: {dice}'}
steps:
  - say: With one die, all numbers are equally likely.
  - {say: The sum of two makes a triangle., change: {n: 2}}
  - {say: Three already come close to a bell curve., change: {n: 3}, show: bell}
  - {say: 'The more dice, the better it fits.', change: {n: 10}, duration: 6, ease: linear}
checks:
  - {at: 0, expect: 'mean(sum(randint(1, 6) for k in range(10)) for j in range(10000))', near: 35, within: 0.2}
