--- A client script that lets each viewer fly about: `SetClientScript("spectator.lua")`.

function Init()
  local camera = CreateCamera("spectator")
  SetPosition(camera, 0, 2, 8)
  AttachScript(camera, "fly_camera.lua")
end
