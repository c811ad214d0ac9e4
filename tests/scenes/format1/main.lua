-- The scene file holds hashes of the next lines.
local posts = {}
for i = 1, 2 do posts[i] = CreateCube() end
local ball = CreateSphere()
local cone = CreateCone()
AttachScript(CreateCube("box"), "kit/tag.lua")

function Update()
  local left, glow, box = Find("left"), Find("box/glow"), Find("box")
  local paint, light, tag = left.Material, glow.Light, GetScript(left, "tag")
  print("settings", Environment.intensity, Render.toneMap, GetName(Render.camera))
  print("left", GetPosition(left), GetRotation(left), GetScale(left), #GetChildren(left))
  print("mesh", left.Mesh.source, table.concat(left.Mesh.shadows), left.Rotator)
  print("paint", paint.color.r, math.floor(paint.color.a * 255 + 0.5), paint.emissive.g)
  print("finish", paint.roughness, paint.metallic, paint.alphaMode)
  print("tag", tag.size, tag.word, tag.other == glow, GetScript(left, "bob"))
  print("glow", light.type, light.range, light.intensity, light.shadows)
  print("second", #GetChildren(FindAll("left")[2]), GetParent(Find("hook")))
  print("unnamed", GetPosition(GetChildren(left)[2]), GetScale(GetChildren(left)[2]).x)
  print("made", posts[1].Material.metallic, posts[2].Material.metallic, ball.Material, cone.Mesh)
  print("box", GetScript(box, "tag").size, GetScript(box, "bob").height)
  print("models", select(2, GetBounds(Find("tile"))), select(2, GetBounds(Find("slab"))))
end
