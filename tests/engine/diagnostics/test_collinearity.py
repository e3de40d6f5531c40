"""What the report card advises for predictors that nearly repeat each other."""

from tests.engine.diagnostics.samples import analysed, check, labels, sound_frame


def test_a_predictor_whose_effect_is_clear_is_not_offered_for_dropping():
    frame = sound_frame(1000)
    found = check(analysed(frame.assign(twin=frame.x + 0.5 * frame.w), ("x", "z", "twin")), "collinearity")
    assert labels(found) == ["Drop twin"] and "Keep x, whose effect is clear" in found.message
