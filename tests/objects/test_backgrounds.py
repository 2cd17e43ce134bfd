from tests.compose.on_black import assert_no_memory, scene


def test_a_gradient_turns_with_its_view_whatever_was_drawn_before():
    view = {"x": ["0 if time < 1 else 1", "1 if time < 1 else 0"], "y": [0, 1]}
    background = {"gradient": ["red", "blue"], "angle": 0}
    assert_no_memory(lambda: scene([], view=view, background=background), [0, 2])
