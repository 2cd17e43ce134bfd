"""The preview's page, in Chromium."""

import pytest

from tests.preview.previews import previewing

pytestmark = pytest.mark.slow

SCENE = """
    title: <i>Fall</i> & <script>throw 1</script>
    duration: 4
    size: 400x200
    fps: 10
    params: {alpha: 30°}
    model: {s: sin(alpha), y: 2*t}
    objects:
      - type: panel
        id: lab
        area: right
        view: {x: [0, 10], y: [0, 10]}
        background: rgb(0, 0, 200)
"""
PIXEL = "() => [...picture.getContext('2d').getImageData(picture.width - 9, 9, 1, 1).data]"


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def preview(page, tmp_path):
    with previewing(tmp_path, SCENE) as preview:
        page.set_viewport_size({"width": 900, "height": 500})
        page.goto(preview.url)
        page.locator("#picture").wait_for()
        yield preview


def value(page, name):
    return page.locator("#values tr").filter(has=page.get_by_text(name, exact=True)).locator("td").last


def test_keys_scrubber_sliders_and_pointer(page, preview, expect):
    picture = page.locator("#picture")
    expect(page.locator("h1")).to_have_text("<i>Fall</i> & <script>throw 1</script>")
    for key, frame in [("End", 39), ("ArrowLeft", 38), ("Home", 0), ("Shift+ArrowRight", 10)]:
        page.keyboard.press(key)
        expect(picture).to_have_attribute("data-frame", str(frame))
    page.get_by_label("Frame", exact=True).fill("14")
    page.get_by_label("Next frame").click()
    expect(value(page, "y")).to_have_text("3")

    page.keyboard.press("Space")
    expect(picture).not_to_have_attribute("data-frame", "15")
    page.get_by_label("Pause").click()
    expect(page.get_by_label("Play")).to_be_visible()

    page.get_by_label("alpha", exact=True).fill("90")
    expect(value(page, "s")).to_have_text("1")
    expect(page.locator("#overrides")).to_have_text("--set alpha=90")
    page.keyboard.press("r")
    expect(value(page, "s")).to_contain_text("0.5")

    box = picture.bounding_box()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.25 * box["height"])
    expect(page.locator("#pointer")).to_have_text("[5.00, 7.50] in lab")
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 0.5 * box["height"])
    expect(page.locator("#pointer")).to_have_text("[100, 100] px")


def test_a_save_keeps_the_place_and_an_error_the_last_good_frame(page, preview, expect):
    page.get_by_label("Frame", exact=True).fill("20")
    expect(value(page, "y")).to_have_text("4")

    preview.save(SCENE + "    <b>oops</b>: 1")
    expect(page.get_by_role("alert")).to_contain_text('unknown key "<b>oops</b>"')
    assert page.evaluate(PIXEL) == [0, 0, 200, 255]

    preview.save(SCENE.replace("0, 0, 200", "0, 200, 0").replace("fps: 10", "fps: 20"))
    expect(page.locator("#picture")).to_have_attribute("data-frame", "40")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert page.evaluate(PIXEL) == [0, 200, 0, 255]

    page.reload()
    expect(page.locator("#picture")).to_have_attribute("data-frame", "40")
