/* The formats that assimp turns into glTF. */
#pragma once
#include "asset/convert/convert.h"

bool orr_assimp_reads(const char *path);
/* Replaces such a file with its glTF, and leaves any other be. A server, or an export, passes that
 * on under the file's own name, so that a player runs nothing. */
bool orr_assimp_convert(const char *path, OrrBytes *file, size_t room, OrrError *err);
