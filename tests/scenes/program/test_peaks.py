"""The whole game. tests/peaks/record.py makes its replay."""
from console import Session
from harness import ROOT

REPLAY = ROOT / "tests/peaks/finish.replay"
GAME = "require('game')"


def start(scene, *args):
    scene.command("new", ".", "--from", "peaks")
    return Session(scene, None, args=("--no-render", "--frames", 0, *args))


def tap(key):
    return f":key {key} down", ":step", f":key {key} up", ":step"


def test_its_replay_wins_and_sets_a_best_time(scene):
    frames = sum(int(line.split()[1]) for line in REPLAY.read_text().splitlines() if "run " in line)
    game = start(scene, "--replay", REPLAY)
    levels = []
    for _ in range(frames // 20):
        game.step(20)
        levels.append(game.ask("Find('hero'):GetParent():GetName()"))
    assert list(dict.fromkeys(levels)) == ["meadow", "crossing", "summit"]
    assert game.ask(f"{GAME}.state, {GAME}.coins > 10") == "won true"
    assert game.ask(f"LoadData('best') == {GAME}.seconds - {GAME}.coins") == "true"


def test_a_pause_stops_the_clock_and_a_jump_and_a_save_keeps_the_coins(scene):
    game = start(scene)
    state = f"{GAME}.seconds, {GAME}.coins, Find('hero'):GetPosition()"
    game.do(":step", *tap("enter"), ":key w down", ":step 40", ":key w up", *tap("space"),
            ":step 10", *tap("escape"))
    paused = game.ask(state)
    assert game.number(f"{GAME}.coins") == 1 and game.number("Find('hero'):GetPosition().y") > 1
    game.step(30)
    game.change("hero.lua", "JUMP, GRAVITY = 9.5", "JUMP, GRAVITY = 12")
    game.change("coin.template.json", "#ffc933", "#33c9ff")
    assert game.ask(state) == paused and game.ask("Find('coin')") == "nil"
    game.do(*tap("escape"), ":step 60")
    assert game.ask(f"{GAME}.state, Find('hero'):GetPosition().y < 0.01") == "playing true"


def test_a_beetle_hurts_from_the_side_and_is_squashed_from_above(scene):
    game = start(scene)
    game.do(":step", *tap("enter"), "hero, beetle = Find('hero'), Find('beetle/body')",
            "hero:SetPosition(beetle:GetWorldPosition() + Vec3(0.5, 0, 0))", ":step 3")
    assert game.ask("IsValid(beetle), hero:GetPosition().z") == "true 1.0"
    game.do("hero:SetPosition(beetle:GetWorldPosition() + Vec3(0.6, 1, 0))", ":step 20")
    assert game.ask("IsValid(beetle), GetScript(hero).velocity.y > 0") == "false true"


def test_it_is_under_800_lines():
    scripts = list((ROOT / "demos/peaks").glob("*.lua"))
    assert scripts and sum(path.read_text().count("\n") for path in scripts) < 800
