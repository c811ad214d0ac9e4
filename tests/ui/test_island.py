"""The demo for several players, through a real window."""
from network import join, serve
from ui.desktop import Window


def test_a_player_steers_its_own_robot_and_another_sees_that(scene, desktop):
    server = serve(scene, path="island")
    watcher = join(scene, server)
    player = join(scene, server, args=("--console", "--size", "96x64", "--msaa", 0))
    assert int(player.value("GetEntityCount()")) < int(server.value("GetEntityCount()")) / 2
    watcher.until("Find('player 2') ~= nil")
    watcher("first, second = GetPosition(Find('player 1')), GetPosition(Find('player 2'))")

    window = Window(desktop, player)
    window.at(40, 30, "keydown", "w")
    watcher.until("(GetPosition(Find('player 2')) - second):Length() > 3")
    desktop.xdotool("keyup", "w")
    assert float(watcher.value("(GetPosition(Find('player 1')) - first):Length()")) < 0.01
