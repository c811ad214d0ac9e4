"""SetVariant, GetVariants and SetVisible."""
from console import Session
from gltf_builder import Gltf
from optics import STAGE


def shoe():
    gltf = Gltf()
    gltf.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "street"},
                                                                       {"name": "beach"}]}}
    plain, street = (gltf.add("materials", pbrMetallicRoughness={"roughnessFactor": each})
                     for each in (0.25, 0.5))
    mappings = {"KHR_materials_variants": {"mappings": [{"material": street, "variants": [0]}]}}
    gltf.node(name="upper", mesh=gltf.mesh(material=plain, extensions=mappings))
    gltf.node(name="sole", mesh=gltf.mesh(material=plain))
    return {"m.glb": gltf.binary()}


SHOES = """a, b = CreateModel("m.glb"), CreateModel("m.glb")
    a:Find("sole"):SetRoughness(1)
    function Show() return a:Find("upper").Material.roughness, a:Find("sole").Material.roughness,
      b:Find("upper").Material.roughness end
"""


def test_a_variant_changes_only_the_parts_that_it_names_in_one_copy(scene):
    assert scene.run(SHOES + """print(table.concat(GetVariants(a), " "))
        b:SetParent(a)
        for _, name in ipairs{ "street", "beach", "street",
          false } do a:SetVariant(name or nil) print(Show()) end
        """, files=shoe()).lines == ["street beach", *["0.5\t1.0\t0.25", "0.25\t1.0\t0.25"] * 2]


def test_an_unknown_variant_is_an_error_that_lists_them(scene):
    scene.run(SHOES + "a:SetVariant('beech')", files=shoe(),
              error='no variant "beech" among "street", "beach".*did you mean')


def test_a_variant_follows_a_save_and_a_rewind(scene):
    lua = SHOES + "function Update() if GetFrame() == 5 then b:SetVariant('street') end end "
    session = Session(scene, lua, shoe())
    assert session(":step 9", "Show()", ":seek 3", "Show()") == ["0.25\t1.0\t0.5",
                                                                 "0.25\t1.0\t0.25"]
    scene.write("main.lua", lua + "a:SetVariant('street')")
    assert session(":reload", "Show()") == ["0.5\t1.0\t0.25"]


def test_set_visible_hides_all_that_is_drawn_below_an_entity(scene):
    lua = STAGE + """Environment.ambient = 1
        local group = CreateEntity()
        local sparks = CreateEntity() AddComponent(sparks, "Particles").rate = 900
        local label = CreateEntity() AddComponent(label, "Text").text = "Hi"
        for _, each in ipairs{ CreateModel("m.glb"), sparks, label } do each:SetParent(group) end
        group:SetVisible(false)
        function Update() if GetFrame() == 9 then group:SetVisible(true) end end"""
    assert not scene.render(lua, frames=8, files=shoe()).pixels[..., :3].any()
    shown = scene.render(lua, frames=9).pixels
    assert shown[..., :3].any() and (shown == scene.render(lua.replace("false", "true"),
                                                           frames=9).pixels).all()
