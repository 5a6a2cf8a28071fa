// Prints a shader's bindings. The README shows the middle of it.
#include <dxil.h>
#include <stdio.h>

static int print_bindings(const void *bytes, size_t size) {
  const DxilShader *shader = NULL;
  const DxilReflection *reflection = NULL;
  if (dxil_open(bytes, size, &shader) || dxil_reflect(shader, &reflection))
    puts(dxil_last_error());
  for (size_t i = 0; reflection && i < reflection->binding_count; i++) {
    const DxilBinding *it = reflection->bindings[i];
    printf("%s: register %u, space %u\n", it->name ? it->name : "?", it->first_register, it->space);
  }
  dxil_free(reflection);
  dxil_free(shader);
  return 0;
}

int main(int count, char **arguments) {
  static char bytes[1 << 20];
  FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  if (!file)
    return 2;
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  return print_bindings(bytes, size);
}
