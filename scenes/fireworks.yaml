title: Fireworks
duration: 12
fps: 60
dt: 1/60
background: {gradient: ["#1b2250", "#04050f"], angle: 90°}
view: {x: [-160, 160], y: [0, 180]}
params: {g: 9.81, k: 1.2, v: 62, fuse: 1.5}  # k is the drag on a spark, in 1/s
objects:
  - type: group
    id: shell
    emit: {rate: 1.5, life: fuse + 3, end: 7.9}
    model: {hue: 137 * index, foot: "110 * sin(2.4 * index)", rise: "random(65, 100)"}
    objects:
      - type: circle
        at: [foot, rise*age - g*age^2/2]
        visible: age < fuse
        radius: 2.5px
        fill: "#ffe9b8"
        trail: {length: 0.4, stroke_width: 2}
      - type: circle
        id: spark
        emit: {burst: 160, start: fuse, life: "random(2.2, 3)"}
        model: {z: "random(-1, 1)"}  # evenly over a sphere, seen from the side
        at: [foot, rise*fuse - g*fuse^2/2]
        velocity: {speed: v * sqrt(1 - z^2), angle: 360° * index / 160}
        acceleration: "[0, -g] - k * self.velocity"
        radius: 2px
        fill: hsl(hue + random(-18, 18), 100, 62 + 35*exp(-3*age))
        opacity: 1 - (age / life)^3
        trail: {length: 0.7, stroke_width: 2}
checks:  # with linear drag, v - v_end decays as exp(-k t), and v_end is g/k downwards
  - {at: 2, expect: spark.count, near: 160}
  - {at: 2, expect: "max(abs(length(spark.velocity + [0, g/k * (1 - exp(-k/2))]) - v * sqrt(1 - spark.z^2) * exp(-k/2)))", near: 0, within: 1e-6}
  - {always: min(spark.vy) >= -v}
