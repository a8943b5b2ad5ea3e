"""A lesson's pages, the walk through a frame, and the settings: it joins them to the player."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStackedWidget, QTabBar, QVBoxLayout

from boxtrail.errors import InputError
from boxtrail.geometry import Box
from boxtrail.gui.inspector.curves import threshold_of
from boxtrail.gui.lessons.narration import Narration
from boxtrail.gui.lessons.player import Player
from boxtrail.gui.lessons.room import Prose, Room
from boxtrail.gui.lessons.screen import Screen
from boxtrail.gui.lessons.tuning import Tuning
from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.results import Overlay, Step
from boxtrail.teaching.lesson import Page, Take
from boxtrail.teaching.material import Material
from boxtrail.teaching.replay import Replay
from boxtrail.teaching.stages import STAGES, Stage

if TYPE_CHECKING:
    from boxtrail.gui.window import MainWindow


class Tab(IntEnum):
    LESSON = 0
    WALK = 1
    SETTINGS = 2


class Classroom(Room):
    def __init__(
        self,
        window: MainWindow,
        title: str,
        material: Material,
        takes: Sequence[Take],
        pages: Sequence[Page] = (),
        frame: int = 0,
    ) -> None:
        """Without pages it is only the walk-through, of `frame`."""
        super().__init__(window)
        self.title, self._takes, self._lesson = title, takes, pages
        self._stages: Sequence[Page] = ()
        self._places = {Tab.LESSON: 0, Tab.WALK: 0}
        self._book = Tab.LESSON
        """Whose pages are being turned."""
        self._overlays: set[str] = set()
        self.player = Player(self._workspace, material, takes, self)
        self.display = Screen(self._workspace, self.player, editable=bool(pages))
        self.narration, self.tuning = Narration(), Tuning(self.player.originals)
        self._lay_out()
        self._connect()
        if pages:
            self._open_page()
        else:
            self.player.go_to(frame)
            self.tabs.setTabVisible(Tab.LESSON, False)

    @property
    def page(self) -> Page:
        return self._pages[self._places[self._book]]

    @property
    def stage(self) -> Stage | None:
        return STAGES[self.player.originals[self.page.takes[0]].tracker].get(self.page.stage)

    @property
    def hint(self) -> str:
        key = self._window.commands.key
        more = "drag a box to correct the tracker" if self._lesson else "your boxes do not change"
        return (
            f"Page Down goes on, {key('play')} plays, {key('previous')} and {key('next')} step, "
            f"{key('presentation')} enlarges; {more}."
        )

    def vacate(self) -> None:
        self.player.close()
        super().vacate()

    @property
    def _pages(self) -> Sequence[Page]:
        return self._stages if self._book is Tab.WALK else self._lesson

    def _lay_out(self) -> None:
        teacher = self._window.teacher
        self._leave = teacher.show_lessons if self._lesson else teacher.leave
        self.leave = self._button("‹ Lessons" if self._lesson else "‹ Annotations", self._leave)
        self.back = self._button("‹ Back", partial(self._turn, -1), "Page Up")
        self.forward = self._button("Next ›", partial(self._turn, 1), "Page Down")
        self._count = plain_label(muted=True)
        self.tabs = unfocused(QTabBar(documentMode=True, usesScrollButtons=False))
        for name in ("Lesson", "Walk through", "Settings"):
            self.tabs.addTab(name)
        self._side = QStackedWidget()
        for widget in (self.narration, self.tuning):
            self._side.addWidget(widget)
        self._side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        title = Prose(self.title, 1.15, bold=True)
        title.setWordWrap(False)
        header, footer, left, right = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(), QVBoxLayout()
        header.addWidget(self.leave)
        header.addSpacing(6)
        header.addWidget(title, 1)
        left.addLayout(header)
        left.addWidget(self.display, 1)
        for part in (self.back, self._count, self.forward):
            footer.addWidget(part, part is self._count)
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        right.addWidget(self.tabs)
        right.addWidget(self._side, 1)
        right.addLayout(footer)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 6, 12, 4)
        layout.setSpacing(14)
        for column, share in ((left, 5), (right, 3)):
            column.setSpacing(6)
            layout.addLayout(column, share)

    def _connect(self) -> None:
        player, narration, keys = self.player, self.narration, self._window.commands.keys
        player.changed.connect(self._refresh)
        narration.rounds.slider.valueChanged.connect(self._refresh)
        narration.route.turned.connect(self._turn)
        narration.setting_changed.connect(self._try_setting)
        narration.exhibit.pointed.connect(self.display.panes[0].point_at)
        self.display.panes[0].pointer_moved.connect(narration.exhibit.point_near)
        for at, pane in enumerate(self.display.panes):
            pane.drawn.connect(partial(self._correct, at))
        self.tuning.setting_changed.connect(self._tune)
        self.tuning.reset.clicked.connect(self._reset)
        self.tabs.currentChanged.connect(self._change_tab)
        steps = {"next": 1, "previous": -1, "forward": 10, "back": -10}
        steps |= {"first": -(2**31), "last": 2**31}
        calls: dict[str, Callable[[], object]]
        calls = {id: partial(player.step, frames) for id, frames in steps.items()}
        calls |= {id.value: partial(self._toggle_overlay, id) for id in Overlay}
        calls |= {"play": player.toggle, "cancel": self._escape}
        for id, call in calls.items():
            self._bind(keys(id), call)
        calls["replay"] = self._play_page
        for id, button in self.display.buttons.items():
            button.clicked.connect(partial(self._workspace.attempt, calls[id]))
        self._bind(keys("walk_through"), partial(self.tabs.setCurrentIndex, Tab.WALK))
        self._bind(["PgDown"], self.forward.click)
        self._bind(["PgUp"], self.back.click)

    def _change_tab(self, tab: int) -> None:
        self._side.setCurrentWidget(self.tuning if tab == Tab.SETTINGS else self.narration)
        self.setFocus()
        if tab not in (Tab.SETTINGS, self._book):
            if tab == Tab.WALK:
                self._stages = self._walk()
            self._book = Tab(tab)
            self._places[Tab.WALK] = 0
            self._open_page()

    def _walk(self) -> list[Page]:
        """The stages of each take on screen."""
        takes = [replay.take for replay in self.player.shown] or self._takes
        chart = self.page.chart if self._lesson else "confidence"
        if self._lesson and not self.player.frame:  # which is given, not tracked
            self.player.go_to(1)
        return [
            Page(f"{take.name}: {stage}", "", (take.name,), None, chart=chart, stage=stage)
            for take in takes
            for stage in STAGES[take.tracker]
        ]

    def _turn(self, pages: int) -> None:
        place = self._places[self._book] + pages
        if 0 <= place < len(self._pages):
            self._places[self._book] = place
            self.tabs.setCurrentIndex(self._book)
            self._open_page()
        else:
            self._escape()

    def _escape(self) -> None:
        if self._lesson and self.tabs.currentIndex() != Tab.LESSON:
            self.tabs.setCurrentIndex(Tab.LESSON)
        else:
            self._leave()

    def _open_page(self) -> None:
        page, stage, place = self.page, self.stage, self._places[self._book]
        self._overlays = set(stage.overlays if stage else page.overlays)
        self.display.set_up(len(page.takes), page.zoom, stage is not None, page.chart)
        take = self.player.originals[page.takes[0]]
        self.narration.show_page(page, stage, take)
        route = list(STAGES[take.tracker]) if self._book is Tab.WALK else []
        self.narration.route.show_stages(route, page.stage)
        self._count.setText(f"{place + 1} of {len(self._pages)}")
        self.back.setEnabled(place > 0)
        self.forward.setText("Next ›" if place + 1 < len(self._pages) else "Finish")
        self.player.show(page.takes)
        self._show_settings()
        self._play_page()
        self.setFocus()

    def _play_page(self) -> None:
        self.narration.rounds.restart()
        if self.page.frames:
            self.player.play(*self.page.frames)
        else:
            self.player.pause()

    def _toggle_overlay(self, overlay: str) -> None:
        self._overlays ^= {overlay}
        self._refresh()

    def _try_setting(self, name: str, value: object) -> None:
        self._set(self.player.shown[0].take, name, value)

    def _tune(self, name: str, value: object) -> None:
        self._set(self.tuning.take, name, value)

    def _set(self, take: Take, name: str, value: object) -> None:
        try:
            self._change(take.with_setting(name, value))
        except InputError as error:
            self._workspace.complain(error)
            self._show_settings()
        else:
            self._play_page()

    def _reset(self) -> None:
        self._change(self.player.originals[self.tuning.take.name])
        self._play_page()

    def _correct(self, pane: int, box: Box) -> None:
        player, take = self.player, self.player.shown[pane].take
        drawn = {**dict(take.drawn), player.frame: box}
        self._change(replace(take, drawn=tuple(drawn.items())))
        player.play(player.frame, player.material.frames[-1])

    def _change(self, take: Take) -> None:
        self.player.change(take)
        self._show_settings()

    def _show_settings(self) -> None:
        takes = [replay.take for replay in self.player.shown]
        self.tuning.show_takes(takes)
        if self.narration.form:
            self.narration.form.show_settings(takes[0].settings, {})

    def _refresh(self) -> None:
        if not (replays := self.player.shown):
            return
        player, narration, stage = self.player, self.narration, self.stage
        view = stage.view if stage else self.page.view
        steps = [replay.step_at(player.frame) for replay in replays]
        if view == "spread" and steps[0]:
            steps[0] = narration.rounds.applied_to(steps[0])
        for pane, replay, step in zip(self.display.panes, replays, steps, strict=False):
            pane.show_step(replay, step, self._overlays)
        self.display.refresh()
        narration.figures.say(self._figures(stage, replays[0], steps[0]) if stage else "")
        threshold = threshold_of(vars(replays[0].take.settings))
        narration.exhibit.show_step(view, steps[0], player.picture, threshold)

    def _figures(self, stage: Stage, replay: Replay, step: Step | None) -> str:
        frame = self.player.frame
        if step:
            return f"Frame {frame}{self.player.material.origin(replay.take)}. {stage.figures(step)}"
        if replay.ready(frame):
            return f"The tracker did not search frame {frame}. Step to another."
        return f"Tracking up to frame {frame}…"
