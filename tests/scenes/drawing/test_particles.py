"""Particles: their counts, paths and looks, and that they rewind and reload."""
import math

import numpy as np
import pytest

from console import Session
from scenes.drawing.flat import area, draw, ink

ONE = """
    e = CreateEntity()
    p = AddComponent(e, "Particles")
    p.spread, p.speed, p.gravity, p.drag, p.lifetime = 0, 0, 0, 0, 9
    p.size, p.endSize, p.color, p.endColor = 2, 2, "white", "white"
"""


def middle(picture):
    left, top, right, bottom = ink(picture)
    return ((left + right) / 2 - 100) / 10, (60 - (top + bottom) / 2) / 10


def test_a_burst_lives_for_its_lifetime_and_a_rate_keeps_its_count(scene):
    assert scene.run("""
        local e, stream = CreateEntity(), AddComponent(CreateEntity(), "Particles")
        stream.rate, stream.lifetime = 250, 0.4
        Emit(e, 30) Emit(e, 12)
        print(e.Particles.count, stream.count, GetEntityCount())
        function LateUpdate()
          local frame = GetFrame() - 1
          if frame == 12 or frame == 59 or frame == 60 then print(e.Particles.count,
            stream.count) end
        end
    """, frames=61).numbers == [[42, 0, 2], [42, 50], pytest.approx([42, 100], abs=1),
                                pytest.approx([0, 100], abs=1)]
    scene.run("AddComponent(CreateEntity(), 'Particles').count = 1", error="read-only")


@pytest.mark.parametrize("frames", [4, 120])
@pytest.mark.parametrize("drag", [0, 1.5])
def test_paths_follow_the_formula_at_any_frame_rate(scene, frames, drag):
    picture = draw(scene, ONE + f"""
        e:SetTransform({{-2, 1, 0}}, {{0, 0, -90}}, 5)
        p.speed, p.gravity, p.drag = 6, 8, {drag}
        e:Emit(1) e:SetPosition(50, 0, 0)
    """, frames=frames, args=["--dt", 1 / frames])
    travel = (1 - math.exp(-drag)) / drag if drag else 1
    fall = (1 - travel) / drag if drag else 0.5
    assert middle(picture) == pytest.approx((-2 + 6 * travel, 1 - 8 * fall), abs=0.11)


def test_size_and_colour_go_from_start_to_end_and_a_texture_is_upright(scene):
    halfway = ONE + 'p.lifetime, p.size, p.endSize, p.color, p.endColor = 2, %s, "red", "yellow" '
    halfway += 'p.texture = CreateTexture(64, 64, function(x, y) return 1, 1, 1, '
    halfway += '(x < 32 and y < 32) and 1 or 0 end) e:Emit(1)'
    for sizes, radius in ("1, 3", 10), ("2, 10", 30):  # As a point, and as a quad.
        picture = draw(scene, halfway % sizes.replace("1, 3", "1.8, 2.2"), frames=60)
        assert ink(picture) == pytest.approx((100 - radius, 60 - radius, 100, 60), abs=1)
        assert picture.at(95, 55) == pytest.approx((255, 128, 0, 255), abs=2)


def test_they_fade_near_a_surface_and_hide_behind_it(scene):
    def brightness(z, more=""):
        return draw(scene, ONE + f"""
            Flat(CreateCube(), "black"):SetTransform({{0, 0, -1}}, {{0, 0, 0}}, {{9, 9, 2}})
            e:SetPosition(0, 0, {z}) e:Emit(1) {more}""", msaa=4).centre[0]

    for camera in "", "Find('eye').Camera.orthoHeight = 0":
        assert [brightness(z, camera) for z in (2, 0.5, -0.1)] == pytest.approx([255, 188, 0],
                                                                                abs=4)


def test_blended_meshes_and_emitters_go_from_back_to_front(scene):
    pane = 'Flat(CreateCube()):SetColor(0, 0, 1, 0.5) Find("eye"):SetPosition(0, 0, 20) '
    behind, before = (draw(scene, ONE + pane + f"e:SetPosition(0, 0, {z}) e:Emit(1)").centre[0]
                      for z in (-3, 3))
    assert (behind, before) == pytest.approx((188, 255), abs=2)


def test_additive_ones_add_up_in_one_draw(scene):
    lua = ONE + 'p.color, p.endColor, p.additive = "#404040", "#404040", %s e:Emit(%d)'
    one, covered, added = (draw(scene, lua % case) for case in (
        ("true", 1), ("false", 4), ("true", 4)))
    assert [picture.centre[0] for picture in (one, covered, added)] == pytest.approx(
        [64, 64, 125], abs=2)
    assert added.stats["draw_calls"] == one.stats["draw_calls"]


def test_emit_alone_shows_sparks_that_outlive_their_entity_and_follow_the_seed(scene):
    lua = "local e = CreateEntity() e:SetPosition(0, 1, 0) e:Emit(2000) Destroy(e)"
    first, again, other = (draw(scene, lua, frames=15, args=["--seed", seed]) for seed in (1, 1, 2))
    assert area(first) > 100 and np.array_equal(first.pixels, again.pixels)
    assert not np.array_equal(first.pixels, other.pixels)
    assert draw(scene, lua, frames=61).pixels[..., :3].max() == 0


def test_they_rewind_and_a_save_neither_repeats_nor_ends_them(scene):
    game = Session(scene, """
        e = CreateEntity()
        e:Emit(70)
        e.Particles.rate, e.Particles.size = 600, 0.1
        Every(0.1, function() local spark = CreateEntity() spark:Emit(5) Destroy(spark) end)
    """)
    hashes = [game.do(":step 15", ":hash") for _ in range(2)]
    assert game.do(":seek 15", ":hash") == hashes[0] != hashes[1]
    assert game.do(":step 15", ":hash") == hashes[1]
    game.touch()
    game.edit("600, 0.1", "0, 0.5")
    assert game.do(":step", "e.Particles.count, e.Particles.size") == ["370\t0.5"]


def test_no_more_are_born_beyond_the_limit(scene):
    assert scene.run("""
        local a, b = CreateEntity(), CreateEntity()
        a:Emit(1500000) b:Emit(1500000)
        b.Particles.rate, b.Particles.gravity = 1e7, 3e38
        print(b.Particles.count)
        function LateUpdate() print(a.Particles.count + b.Particles.count) end
    """, frames=2, args=["--dt", 86400, "--time-limit", 60000]).numbers == [
        [500000], [2000000], [2000000]]


@pytest.mark.parametrize("ending, frames, is_left", [
    ("Destroy(e)", 500, True), ("Destroy(e)", 610, False), ("Destroy(level)", 3, False),
    ("Destroy(e) After(0.1, ClearScene)", 9, False)])
def test_particles_outlive_their_entity_for_a_while_but_not_their_level(scene, ending, frames,
                                                                        is_left):
    assert scene.run(f"""
        level = LoadScene(function() e = CreateEntity() end)
        AddComponent(e, "Particles").lifetime = 1e6
        Emit(e, 1999990)
        function Update()
          if GetFrame() == 1 then {ending} end
          if GetFrame() == 2 then SetTimeScale({frames} // 100 * 20 + 1) end
          if GetTime() * 60 >= {frames} then
            local other = CreateEntity() Emit(other, 50) print(other.Particles.count) Quit()
          end
        end
    """, frames=20).numbers == [[10 if is_left else 50]]


def test_an_edited_burst_at_frame_0_is_as_after_a_start(scene):
    session = Session(scene, "e = CreateCube() Emit(e, 10)")
    session.edit("10", "50")
    assert session.ask("e.Particles.count") == "50"
    assert session.do(":step 5", ":hash") == session.do(":restart", ":step 5", ":hash")
