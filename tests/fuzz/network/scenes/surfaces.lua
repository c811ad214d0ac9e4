local cube = CreateCube()
SetTexture(cube, "dot.png")
SetTextureMapping(cube, { rotation = 30, wrapU = "clamp" })
cube.Material.shader = "tint.glsl"
SetUniform(cube, "tint", 1, 0.5, 0)
SetUniform(cube, "map", CreateTexture("dot.png"))
local glass = CreateSphere()
glass.Material.transmission, glass.Material.clearcoat, glass.Material.sheenColor = 1, 1, "#ffffff"
