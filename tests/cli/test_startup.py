"""What a start must not import. `benchmarks/startup.py` measures the time that this saves."""

import subprocess
import sys

import pytest

# Libraries, and folders or modules of animc.
NOT_FOR_A_STILL = """
    distributed imageio imageio_ffmpeg icu4py markdown_it pptx pygments python_calamine resvg_py rich
    concurrent filelock hashlib langcodes multiprocessing platformdirs subprocess tomli zipfile
    animc.assets animc.audio animc.authoring animc.batch animc.golden animc.parallel animc.preview animc.tracing
    animc.bind.circuits animc.bind.definitions animc.bind.grids animc.bind.groups animc.bind.mechanics.records
    animc.bind.optics animc.bind.programs animc.bind.steps.storyboard animc.compose.steps
    animc.effects.instancing animc.effects.morph animc.effects.strobes
    animc.encode.deck animc.encode.gif animc.encode.video.ffmpeg animc.expr.grids
    animc.geometry.collision animc.geometry.networks animc.geometry.optics animc.geometry.solids
    animc.layout.camera animc.layout.force_survey animc.layout.space animc.lesson.outline
    animc.objects.circuits animc.objects.mechanics animc.objects.optics animc.objects.space
    animc.raster.depth animc.raster.instances animc.render.chunks animc.render.decks
    animc.simulate.circuits animc.simulate.grids animc.simulate.mechanics animc.simulate.step_clock
""".split()  # noqa: SIM905
NOT_WITHOUT_TEXT = ["uharfbuzz", "pymupdf_fonts", "animc.text.layout", "animc.text.maths"]
LESSON = r"""
duration: 1
objects:
  - {type: plot, x_label: t (s), series: [{y: cos(4*t), label: swing}]}
  - {type: text, text: 'Energy: $\frac{1}{2} m v^2$', area: top}
"""


def imported(among, arguments):
    """Those of the names that a new process has imported after the command."""
    code = f"""
import sys
from animc.cli.main import main
assert not main({arguments!r}, standalone_mode=False)
print("\\n", *sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    return set(among) & set(result.stdout.splitlines()[-1].decode().split())


def test_the_first_help_imports_only_the_command_line():
    heavy = ["numpy", "PIL", "yaml", "fractions", "animc.bind", "animc.schema", *NOT_FOR_A_STILL]
    assert imported(heavy, ["--help"]) == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "unused"),
    [
        ("{duration: 1, objects: [{type: circle}]}", [*NOT_WITHOUT_TEXT, "animc.effects.trails"]),
        (None, ["animc.text.maths"]),
        (LESSON, ["animc.effects.trails"]),
    ],
    ids=["circle", "starter", "lesson"],
)
def test_a_still_imports_no_feature_that_it_does_not_use(tmp_path, source, unused):
    scene = tmp_path / "scene.yaml"
    if source:
        scene.write_text(source, encoding="utf-8")
    else:
        subprocess.run([sys.executable, "-m", "animc", "new", scene], capture_output=True, check=True)
    render = ["render", str(scene), "-o", str(tmp_path / "still.png")]
    assert imported([*NOT_FOR_A_STILL, *unused], render) == set()
