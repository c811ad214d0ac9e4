-- Something that the panda sets off by touching it.
local game = require("game")
local sounds = require("sounds")

Properties = { kind = { choices = { "coin", "spring", "lantern", "gate" } } }

---@type table<string, fun(entity: Entity, hero: Entity)>
local effects = {}

function effects.coin(entity)
  game.coins = game.coins + 1
  PlaySound(sounds.coin)
  entity:Emit(25)
  Destroy(entity)
end

function effects.spring(_, hero)
  PlaySound(sounds.spring)
  Send(hero, "Bounce", 15)
end

-- Once it is lit, a fall comes back here.
function effects.lantern(entity, hero)
  GetScript(hero).home = entity:GetWorldPosition() + Vec3(1, 0.1, 0)
  local lamp = assert(entity:Find("lamp"))
  if lamp.Particles.rate == 0 then
    PlaySound(sounds.coin, { pitch = 0.5 })
    lamp:SetEmissive("#ffb340", 4)
    lamp.Particles.rate = 8
  end
end

function effects.gate(entity)
  PlaySound(sounds.gate)
  entity:Emit(200)
  RemoveComponent(entity, "Collider")
  After(0.5, function() game.isLevelDone = true end)
end

---@param self { entity: Entity, kind: string }
---@param other Entity
---@param isInside boolean
function OnTrigger(self, other, isInside)
  if isInside and other.Collider.layer == "hero" then effects[self.kind](self.entity, other) end
end
