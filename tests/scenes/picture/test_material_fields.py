"""A material's rare fields are stored apart from the common ones, and behave just like them."""
from console import Session

COATED = """
    ball = CreateSphere()
    ball.Material.clearcoat = 0.5
"""


def test_the_defaults_are_gltfs(scene):
    s = Session(scene, "m = CreateCube().Material")
    assert s.ask("m.ior, m.specular, m.clearcoat, m.transmission, m.normalScale, m.sheenColorMap") \
        == "1.5 1.0 0.0 0.0 1.0 nil"


def test_an_edited_field_changes_and_its_neighbour_keeps_running(scene):
    s = Session(scene, COATED)
    s.do("ball.Material.ior = 2")
    s.edit("0.5", "0.25")
    assert s.ask("ball.Material.clearcoat, ball.Material.ior") == "0.25 2.0"
    s.edit("ball.Material.clearcoat = 0.25", "")
    assert s.ask("ball.Material.clearcoat, ball.Material.ior") == "0.0 2.0"
    s.edit("Sphere()", "Sphere() ball.Material.transmission = 1")
    assert s.ask("ball.Material.transmission, ball.Material.ior") == "1.0 2.0"


def test_the_hash_sees_values_and_not_where_they_are_kept(scene):
    s = Session(scene, "ball = CreateSphere()")
    plain = s.do(":hash")
    for change, undo in [("ball.Material.ior = 2", "ball.Material.ior = 1.5"),
                         ("ball:SetTextureMapping({wrapU = 'clamp'}, 'normal')",
                          "ball:SetTextureMapping({wrapU = 'repeat'})")]:
        assert s.do(change, ":hash") != plain
        assert s.do(undo, ":hash") == plain


def test_removing_the_material_takes_them_along(scene):
    s = Session(scene, COATED)
    s.do("ball:RemoveComponent('Material')")
    assert s.ask("ball:AddComponent('Material').clearcoat") == "0.0"


def test_a_map_raises_its_value_and_keeps_its_texture_alive(scene):
    s = Session(scene, """
        ball = CreateSphere()
        ball:SetTexture(CreateTexture(3, 1, function() return 1, 0, 0 end), "transmission")
        for i = 1, 3000 do CreateTexture(2, 1, function() return i / 3000, i % 50 / 50, 0 end) end
    """)
    s.step(2)
    assert s.ask("ball.Material.transmission, ball.Material.transmissionMap.width") == "1.0 3"


def test_ior_is_zero_or_at_least_one(scene):
    assert scene.run("""
        local material = CreateCube().Material
        for _, ior in ipairs{0, 1, 2.5} do
          material.ior = ior
          print(material.ior)
        end
        material.ior = 0.5
    """, error="ior.*expected 0 or at least 1, got 0.5").numbers == [[0], [1], [2.5]]
