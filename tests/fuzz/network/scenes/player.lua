SendEvent("hello", { 1, 2.5, "three" })

function OnEvent(name, data)
  for _, delivery in ipairs({ "ordered", "reliable", "unreliable" }) do
    SendEvent(name, data, { delivery = delivery })
  end
  if name == "you" and IsValid(data) then SetParent(Spawn("hat"), data) end
end
