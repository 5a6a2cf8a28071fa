// Every function, from C. It runs in fixtures/.
#include "check.h"

static const DxilShader *open_edited(const DxilEdited *edited) {
  const DxilShader *shader;
  CHECK(dxil_open(edited->bytes, edited->size, &shader) == DXIL_STATUS_OK);
  dxil_free(edited);
  return shader;
}

static void reflection_outlives_its_shader(void) {
  const DxilShader *shader = open_fixture("forms/decal.dxil", true);
  const DxilReflection *reflection;
  CHECK(dxil_reflect(shader, &reflection) == DXIL_STATUS_OK);
  dxil_free(shader);

  CHECK(reflection->stage == DXIL_STAGE_PIXEL && reflection->binding_count == 6);
  const DxilBinding *tint = reflection->bindings[0];
  CHECK(!strcmp(tint->name, "Tint") && tint->register_class == DXIL_CLASS_CBUFFER);
  CHECK(tint->first_register == 1 && tint->size == 40 && tint->field_count == 3);
  const DxilField *speed = tint->fields[2];
  CHECK(!strcmp(speed->type_name, "float2") && speed->offset == 32 && speed->columns == 2);
  CHECK(speed->is_used && !tint->fields[1]->is_used);
  CHECK(reflection->bindings[2]->is_comparison && reflection->bindings[5]->is_written);
  CHECK(reflection->bindings[3]->kind == DXIL_KIND_TEXTURE2D);

  const DxilEntryPoint *entry = reflection->entry_points[0];
  CHECK(entry->input_count == 3 && entry->inputs[0]->is_system_value);
  const DxilElement *uv = entry->inputs[1];
  CHECK(!strcmp(uv->semantic, "UV") && uv->columns == 2 && uv->indices[0] == 0);
  CHECK(uv->component_type == DXIL_COMPONENT_F32 && !uv->is_system_value);
  dxil_free(reflection);
}

static void threads_and_matrices(void) {
  const DxilShader *shader = open_fixture("run/matrices.cs.dxil", true);
  const DxilReflection *reflection;
  CHECK(dxil_reflect(shader, &reflection) == DXIL_STATUS_OK);
  CHECK(reflection->entry_points[0]->threads[0] == 2);
  const DxilField *const *fields = reflection->bindings[0]->fields;
  CHECK(fields[0]->is_row_major && !fields[1]->is_row_major);
  CHECK(fields[1]->rows == 2 && fields[1]->columns == 3 && fields[1]->matrix_stride == 16);
  dxil_free(reflection);
  dxil_free(shader);
}

static void texts(const DxilShader *shader) {
  const DxilText *listing, *hlsl;
  CHECK(dxil_listing(shader, &listing) == DXIL_STATUS_OK);
  CHECK(strstr(listing->text, "define void @main()") && strlen(listing->text) == listing->length);
  CHECK(dxil_hlsl(shader, &hlsl) == DXIL_STATUS_OK);
  CHECK(!strncmp(hlsl->text, "// dxc ", 7) && strstr(hlsl->text, "decalMap.Sample("));
  dxil_free(listing);
  dxil_free(hlsl);
}

static void rebinding_shows_in_a_diff(const DxilShader *shader) {
  const char *moves[] = {"decalMap=t7,space2"};
  const DxilEdited *edited;
  const DxilDiff *diff;
  CHECK(dxil_rebind(shader, moves, 1, &edited) == DXIL_STATUS_OK);
  const DxilShader *moved = open_edited(edited);
  CHECK(dxil_diff(shader, moved, DXIL_DIFF_BEHAVIOUR, &diff) == DXIL_STATUS_OK);
  CHECK(diff->verdict == DXIL_VERDICT_INTERFACE && diff->behaviour == DXIL_BEHAVIOUR_EQUIVALENT);
  CHECK(!strcmp(diff->changes[0]->subject, "decalMap"));
  CHECK(!strcmp(diff->changes[0]->after, "t7,space2"));
  dxil_free(diff);
  dxil_free(moved);
}

static void stripping_takes_the_names(const DxilShader *shader) {
  const DxilEdited *edited;
  const DxilReflection *reflection;
  CHECK(dxil_strip(shader, DXIL_STRIP_REFLECTION | DXIL_STRIP_DEBUG, &edited) == DXIL_STATUS_OK);
  const DxilShader *stripped = open_edited(edited);
  CHECK(dxil_reflect(stripped, &reflection) == DXIL_STATUS_OK);
  CHECK(reflection->is_stripped && reflection->bindings[0]->name == NULL);
  dxil_free(reflection);
  dxil_free(stripped);
}

static bool is_signed_and_valid(const DxilShader *shader) {
  const DxilValidation *validation;
  CHECK(dxil_validate(shader, DXIL_VALIDATE_REQUIRE_SIGNED, &validation) == DXIL_STATUS_OK);
  bool is_valid = validation->is_valid;
  CHECK(is_valid || (validation->findings[0]->is_error && *validation->findings[0]->rule));
  dxil_free(validation);
  return is_valid;
}

static void signing(void) {
  const DxilShader *shader = open_fixture("forms/decal.dxil", false);
  const DxilEdited *edited;
  CHECK(!is_signed_and_valid(shader));
  CHECK(dxil_sign(shader, &edited) == DXIL_STATUS_OK);
  const DxilShader *signed_shader = open_edited(edited);
  CHECK(is_signed_and_valid(signed_shader));
  dxil_free(signed_shader);
  dxil_free(shader);
}

static void failures_say_why(const DxilShader *shader) {
  const DxilShader *opened = shader;
  const DxilEdited *edited;
  const DxilDiff *diff;
  const DxilText *text;
  const char *moves[] = {"noSuchMap=t7", NULL};
  CHECK(dxil_open("text", 4, &opened) == DXIL_STATUS_NOT_A_SHADER && opened == NULL);
  CHECK(dxil_open("DXBC", 4, &opened) == DXIL_STATUS_MALFORMED);
  CHECK(dxil_open("DXBC", (size_t)-1, &opened) == DXIL_STATUS_REQUEST);
  CHECK(dxil_open(NULL, 0, &opened) == DXIL_STATUS_NULL && strstr(dxil_last_error(), "bytes"));
  CHECK(dxil_open_with_pdb("DXBC", 4, NULL, 0, &opened) == DXIL_STATUS_NULL);
  CHECK(dxil_listing(shader, NULL) == DXIL_STATUS_NULL);
  CHECK(dxil_hlsl(NULL, &text) == DXIL_STATUS_NULL);
  CHECK(dxil_diff(shader, NULL, 0, &diff) == DXIL_STATUS_NULL);
  CHECK(dxil_strip(shader, 1u << 31, &edited) == DXIL_STATUS_REQUEST);
  CHECK(dxil_rebind(shader, moves, 2, &edited) == DXIL_STATUS_NULL);
  CHECK(dxil_rebind(shader, moves, 1, &edited) == DXIL_STATUS_REQUEST);
  CHECK(strstr(dxil_last_error(), "noSuchMap"));
  dxil_free(NULL);
}

int main(void) {
  const DxilShader *decal = open_fixture("forms/decal.dxil", true);
  reflection_outlives_its_shader();
  threads_and_matrices();
  texts(decal);
  rebinding_shows_in_a_diff(decal);
  stripping_takes_the_names(decal);
  signing();
  failures_say_why(decal);
  dxil_free(decal);
  return 0;
}
