local flap = CreateModel("flap.gltf")
PlayAnimation(flap, 1)
After(0.2, function() PlayAnimation(flap, 2, { fade = 1 }) end)
After(0.3, function() SetMorphWeight(Find(flap, "sheet"), 1, 0.5) end)
