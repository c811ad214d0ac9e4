std = "lua54"
max_line_length = 100

-- What a script defines for the engine to read, and the settings that it may change.
globals = {
  "Properties", "Init", "Update", "LateUpdate", "OnDestroy", "OnReload", "OnKey", "OnClick",
  "Environment", "Render",
}

-- The engine's functions start with a capital, apart from this one.
read_globals = { "printStuff" }
ignore = { "113/%u%w+" }
