/* How the editor draws colliders and joints. */
#pragma once
#include "scene/components/editor_hints.h"

void orr_collider_wireframe(const void *component, const OrrWireframePen *pen);
void orr_body_wireframe(const void *component, const OrrWireframePen *pen);
void orr_joint_wireframe(const void *component, const OrrWireframePen *pen);
