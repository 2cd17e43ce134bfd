title: The game loop
fps: 60
dt: 1/480
params: {timed: false}
define:
  computer:  # runs one of the loop's eight lines at a time
    params: {rate: 60}
    objects:
      - {type: rect, size: [520, 120], corner: 8, stroke: muted}
      - {type: text, at: [0, -88], text: '{rate} frames a second'}
      - type: circle
        id: ball
        model: {line(0): 6, pos(0): 60, way(0): 1, drawn(0): 60}
        events:
          - every: 1/(8*rate)
            set:
              pos: pos + (line == 8)*way*(240/rate if timed else 4)
              way: -1 if line == 9 and pos >= 500 else 1 if line == 10 and pos <= 20 else way
              drawn: pos if line == 13 else drawn
              line: 6 if line == 13 else line + 1
        at: [drawn - 260, 0]
        radius: 20
        fill: accent1
      - {type: text, at: [0, 88], text: 'x = {ball.pos:.0f}', fill: muted}
objects:
  - {type: code, id: listing, file: programs/ball_by_frames.py, lines: [5, 13], marker: fast.ball.line if time < fast_run.start else 0}
  - {type: computer, id: fast, at: [960, 190]}
  - {type: computer, id: slow, at: [960, 480], rate: 30}
steps:
  - {say: 'A game is a loop: wait, move, bounce, draw.', title: The loop, run: {to: 1/60}, duration: 4}
  - {say: Each round moves the ball by 4 pixels., highlight: 'listing[8]', run: {to: 0.05}, duration: 4}
  - {say: Sixty rounds a second look like smooth motion., id: fast_run, run: 2.5}
  - {say: But a slower computer makes a slower ball., title: The flaw, show: slow, effect: none, rerun: {timed: false}, run: 1.8}
  - {say: So measure how long each frame took., change: {listing.file: programs/ball_by_seconds.py}, duration: 1.5, title: The edit}
  - {say: The speed is now in pixels a second., highlight: ['listing["240"]', 'listing["dt"]']}
  - {say: Both computers keep the same pace., rerun: {timed: true}, run: 3}
checks:
  - {at: 1, expect: fast.ball.pos, near: 60 + 4*60}
  - {at: 1, expect: slow.ball.pos, near: 60 + 4*30}
