import pytest

from tests.batch.course import THROW, rendered, write

MARKUP = "<img src=x onerror=alert(1)> & #1 $title"


@pytest.mark.slow
def test_the_gallery_shows_text_as_text_and_plays_offline(tmp_path, page):
    write(
        tmp_path,
        throw_yaml=THROW.replace("Throw", "'</h2><script>'"),
        p_csv=f"name,alpha\n{MARKUP},30\nנועה,60\n",
        b_yaml='title: "<i>7b"\njobs: [{scene: throw.yaml, rows: p.csv, to: "out/{name}.webm"}]',
    )
    rendered(tmp_path / "b.yaml", "--jobs", "1")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out/index.html").as_uri())
    assert page.inner_text("h1") == "<i>7b"
    assert page.locator("h2").all_inner_texts() == ["</h2><script>"] * 2
    assert MARKUP in page.locator("article").first.inner_text()
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [96, 96]

    page.locator(".screen a").first.click()
    page.wait_for_function("document.querySelector('video').videoWidth == 96")
    page.fill("input", "נועה")
    assert page.locator("article:visible").count() == 1
    assert all(url.startswith(("file:", "data:")) for url in requests)
