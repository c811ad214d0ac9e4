require("calls").define_callbacks(_G, true)
