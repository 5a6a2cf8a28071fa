// What the tests share.
#include <dxil.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  do { \
    if (!(condition)) { \
      fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, dxil_last_error()); \
      exit(1); \
    } \
  } while (0)

// Without its digest, a shader is as a compiler leaves it when it has no validator.
static const DxilShader *open_fixture(const char *path, bool keeps_digest) {
  static char bytes[1 << 20];
  const DxilShader *shader;
  FILE *file = fopen(path, "rb");
  CHECK(file);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  if (!keeps_digest)
    memset(bytes + 4, 0, 16);
  CHECK(dxil_open(bytes, size, &shader) == DXIL_STATUS_OK);
  return shader;
}
