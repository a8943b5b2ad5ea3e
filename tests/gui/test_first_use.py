from boxtrail.geometry import overlap
from support.clips import box_at


def test_draw_and_track(user):
    user.draw(box_at(0))
    user.click(user.window.toolbar.button("track"))
    user.finish_runs()
    assert overlap(user.track.box_at(59), box_at(59)) > 0.6
    user.go_to(20)
    user.press("F")
    assert user.workspace.frame == 21
