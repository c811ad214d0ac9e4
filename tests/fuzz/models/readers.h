/* The entry points that libFuzzer and the ordinary tests share. */
#pragma once
#include "asset/model/model.h"

/* An input is the model's file, and then any number of files beside it, each as this mark, its
 * name, a line break and its bytes. */
#define FILE_MARK "\n@@file "

/* Reads the input as a kind that `./dev fuzz` names, and says whether it was accepted. Aborts if
 * the reader breaks a promise of asset/model/model.h. ../documents/loader.c has the same two
 * functions for "scene".
 */
bool read_input(const char *format, const uint8_t *data, size_t size, OrrError *err);
size_t main_file_size(const uint8_t *data, size_t size);
