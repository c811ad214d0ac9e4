"""The usual slips get a message that says what to do."""
import re

import pytest

TEXTURE = "CreateTexture(1, 1, function() return 1, 0, 0 end)"


@pytest.mark.parametrize("lua, message", [
    ("SetRoughness(cube, 'high')",
     'SetRoughness: argument 2 (roughness): expected a number, got a string ("high")'),
    ("SetRoughness(cube, 5)", "(roughness): expected a number from 0 to 1, got 5"),
    ("SetPosition(cube, 1, 2)", "(position): expected a vector (x, y, z), got 2 numbers"),
    ("SetPosition(cube, {x = 1, y = 2})", "got a table whose z is nil"),
    ("SetPosition(cube, 0 / 0, 1, 2)", "expected a finite number, got NaN"),
    ("SetPosition(cueb, 1, 2, 3)", "'cueb' is nil; did you mean 'cube'?"),
    ("function Update() cueb:Destroy() end", "did you mean 'cube'?"),
    ("do local ball = CreateSphere() end ball:Destroy()", "'ball' of line 2 is out of scope"),
    ("CreateCub()", "did you mean 'CreateCube'?"),
    ("math.flor(1)", "did you mean 'floor'?"),
    ("cube:SetColour(1, 0, 0)", "did you mean 'SetColor'?"),
    ("cube.Material.roughnes = 1", "did you mean 'roughness'?"),
    ("cube.position = {1, 2, 3}", "did you mean 'Transform.position'?"),
    ("cube.Light.range = 1", 'no Light until AddComponent(entity, "Light")'),
    ("cube.Transform.position.x = 1", "the value is immutable, so make a new one, as in v + Vec3("),
    ("CreateBox()", "did you mean 'CreateCube'?"),
    ("cube.Material.metalness = 1", "did you mean 'metallic'?"),
    ("cube.Material.map = 1", "did you mean 'colorMap'?"),
    ("cube.Material.opacity = 0.5", "did you mean 'alphaMode'?"),
    ("CreateLight('spot').Light.castShadow = true", "did you mean 'shadows'?"),
    ("CreateLight('piont')", "did you mean 'point'?"),
    ("IsKeyDown('Space')", "did you mean 'space'?"),
    ("DrawText('a', 0, 0, {colour = '#ffffff'})", "did you mean 'color'?"),
    ("cube:AttachScript('bob.lua', {hieght = 2})", "did you mean 'height'?"),
    ("cube:AttachScript('orbt.lua')", "did you mean 'orbit.lua'?"),
    ("require('tweeen')", "did you mean 'tween.lua'?"),
    ("cube.SetColor(1, 0, 0)", "x:SetColor(...), not x.SetColor(...)"),
    ("cube.SetParent(CreateCube())", "x:SetParent(...), not x.SetParent(...)"),
    ("Vec3().Dot(Vec3())", "x:Dot(...), not x.Dot(...)"),
    ("cube:SetColor(255, 128, 0)", 'divide by 255 or write "#ff8000"'),
    ("CreateTexture(1, 1, function() return 255, 0, 0 end)", "pixel (0, 0): expected a colour"),
    ("cube:Destroy() cube:SetScale(2)", "SetScale: argument 1 (entity): the entity has been destr"),
    (f"SetTexture({TEXTURE}, cube)", "argument 1 (entity): expected an entity, got a texture"),
    ("local x, y = GetPosition(cube) print(y + 1)", "a getter returns one Vec3"),
    ("print('at ' .. Vec3())", "tostring(value)"),
    ("print(Vec3() + 1)", "Vec3's operator '+': argument 2"),
    ("Wait(1)", "only a task can wait"),
])
def test_a_slip_in_the_scene_script_is_explained(scene, lua, message):
    scene.run(f"local cube = CreateCube()\n{lua}",
              error=r"(?s)^main\.lua:2: .*" + re.escape(message))


def attach(scene, lua, **expect):
    return scene.run("CreateCube():AttachScript('thing.lua')",
                     files={"thing.lua": "Properties = {speed = 1}\n" + lua}, **expect)


@pytest.mark.parametrize("lua, message", [
    ("function Update(self) SetScale(self, 2) end", "did you mean self.entity?"),
    ("function Update(self) SetScale(entity, 2) end", "did you mean self.entity?"),
    ("function Update(self) SetScale(self.entiy, 2) end", "did you mean 'entity'?"),
    ("function Update(self) self:SetScale(2) end", "did you mean self.entity:SetScale?"),
    ("function Update(self) self.Mesh.visible = true end", "did you mean self.entity.Mesh?"),
    ("function Update(self, dt) print(speed * dt) end", "did you mean self.speed?"),
    ("function Update(self, dt) print(self.sped * dt) end", "did you mean 'speed'?"),
    ("function Update(dt) print(dt * 2) end", "function Update(self, dt)"),
    ("function Update(delta) print(delta * 2) end", "function Update(self, dt)"),
])
def test_a_slip_in_an_entity_script_is_explained(scene, lua, message):
    attach(scene, lua, error=r"(?s)^thing\.lua:2: .*" + re.escape(message))


@pytest.mark.parametrize("lua, message", [
    ("function update(self) end", "never calls 'update'; did you mean 'Update'?"),
    ("function Update(dt) end", "function Update(self, dt)"),
    ("local function Update(self) end", "cannot call 'Update', which is local"),
])
def test_a_callback_that_would_silently_do_nothing_gets_a_warning(scene, lua, message):
    attach(scene, lua, error=r"^thing\.lua:2: warning: .*" + re.escape(message), status=0)


def test_properties_in_lower_case_get_a_warning(scene):
    scene.run("CreateCube():AttachScript('a.lua')", files={"a.lua": "\n\nproperties = {}"},
              error=r"a\.lua:2: warning: .*did you mean 'Properties'", status=0)


def test_right_code_that_resembles_a_slip_gets_no_warning(scene):
    assert attach(scene, """
        -- local function Init
        local text = "local function OnKey" .. [==[ ]] local function OnClick ]==]
        local function Update(me) print(#text) end
        return {Update = Update}
    """).lines == ["47"]


def test_a_nil_argument_with_no_likely_cause_gets_no_guess(scene):
    result = scene.run("local cube\nSetScale(cube, {x = 1, y = 1, z = 1}) -- cueb", error="got nil")
    assert "is nil" not in result.stderr
