Properties = { size = 1, word = "none", other = { type = "entity" } }
