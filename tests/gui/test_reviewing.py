from support.scripted import truth


def unsure(frame, origin):
    return truth(frame).moved(0, 1) if 10 <= frame <= 12 or 30 <= frame <= 40 else truth(frame)


def test_doubts_are_visited_worst_first_accepted_and_remembered(user, script, clip):
    script.path = unsure
    user.draw(truth(0))
    user.press("T")
    user.finish_runs()
    assert user.window.doubts.heading.text() == "2 doubts · 1% reviewed"
    for key, frame in (("J", 35), ("J", 11), ("Shift+J", 35)):
        user.press(key)
        assert user.workspace.frame == frame
    assert "30–40" in user.window.status.hint.text()
    user.press("Return", "Ctrl+W")
    user.open(clip)
    assert user.window.doubts.heading.text() == "1 doubt · 20% reviewed"
    listed = user.window.doubts.list
    user.click(listed.viewport(), listed.visualItemRect(listed.item(0)).center())
    user.wait(lambda: user.workspace.frame == 11)
    user.press("Return", "J")
    assert user.notice == "No doubts are left."
