-- Fifteen materials on show: metals, lacquer, velvet, stone, glass and lava.
--
-- Each sample is a name and the fields of its Material. Change any of them and save, or copy a
-- sample's fields into a scene of your own. Drag to look around, and scroll to come close.
local gallery = require("gallery")
local maps = require("maps")

Environment.map = "default" -- Try "environments/sunset.hdr", or "environments/studio.hdr".
Environment.intensity, Environment.rotation = 0.9, 200
Render.toneMap, Render.bloom = "aces", 0.3
Render.occlusion = true -- Contact shadows, and samples that show in each other. Try false.

gallery.build("#5d7186", { -- The steps. Try "#c9c0b2".
  { -- A metal's colour tints what it reflects. Try a roughness of 0.6 for Gold.
    { name = "Chrome", color = "#f0f2f5", metallic = 1, roughness = 0.02 },
    { name = "Satin", color = "#f0f2f5", metallic = 1, roughness = 0.3 },
    { name = "Matte", color = "#f0f2f5", metallic = 1, roughness = 0.6 },
    { name = "Gold", color = "#ffd27a", metallic = 1, roughness = 0.18, folds = 12 },
    { name = "Hammered", color = "#f5ab88", metallic = 1, roughness = 0.2,
      normalMap = maps.dents, normalScale = 1 }, -- Try 3 for deeper dents.
    { name = "Patina", colorMap = maps.patina, metallic = 1, roughness = 1,
      metallicRoughnessMap = maps.patinaFinish },
  },
  { -- Layers lie over the base. Try a clearcoat of 0 for Lacquer, or a gold sheenColor.
    { name = "Clay", color = "#a85636", roughness = 1, folds = 9 },
    { name = "Lacquer", color = "#a30818", metallic = 0.7, roughness = 0.45, clearcoat = 1 },
    { name = "Velvet", color = "#2c0f52", roughness = 1, specular = 0, folds = 11,
      sheenColor = "#b56bff", sheenRoughness = 0.35 },
    { name = "Malachite", colorMap = maps.malachite, roughness = 0.08 },
    { name = "Wicker", color = "#d9a860", colorMap = maps.weave, normalMap = maps.weaveBumps,
      alphaMode = "mask", doubleSided = true },
  },
  { -- Light passes through these, or comes out. Try an ior of 1.05 for Glass.
    { name = "Glass", transmission = 1, roughness = 0, thickness = 1, ior = 1.5 },
    { name = "Frosted", color = "#d5f2ff", transmission = 1, roughness = 0.28, thickness = 0.55 },
    { name = "Lava", color = "#161212", roughness = 0.8, normalMap = maps.crust,
      emissive = "#ffffff", emissiveMap = maps.cracks, emissiveStrength = 6 }, -- Try 40.
    { name = "Amber", transmission = 1, roughness = 0.05, thickness = 0.55,
      attenuationColor = "#ffb43c", attenuationDistance = 0.7,
      emissive = "#ff8a1e", emissiveStrength = 0.12 },
  },
})

function LateUpdate()
  gallery.drawLabels()
end
