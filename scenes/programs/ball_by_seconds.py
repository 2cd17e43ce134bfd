from pygame import QUIT, display, draw, event, time

screen = display.set_mode((520, 120))
clock = time.Clock()
x, speed = 60, 240  # pixels a second
while not event.get(QUIT):
    dt = clock.tick(60) / 1000  # seconds
    x += speed * dt
    if x >= 500: speed = -abs(speed)
    if x <= 20: speed = abs(speed)
    screen.fill("white")
    draw.circle(screen, "blue", (x, 60), 20)
    display.flip()
