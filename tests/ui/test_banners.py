def test_the_opening_words_cover_neither_the_first_figure_nor_the_notice(player, qtbot):
    player.open("envoy")
    player.table.notice.tell("A notice.")
    qtbot.wait(50)
    table = player.table
    assert table.speech.isVisible() and table.notice.isVisible()
    at = table.view.frame.to(player.model.position[player.model.awaited].at).toPoint()
    assert not table.speech.geometry().contains(at)
    assert not table.speech.geometry().intersects(table.notice.geometry())
