// One shader, shared by threads whose stacks are far smaller than the library's work needs.
#include "check.h"

#include <memory>
#include <string>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace {

constexpr size_t stack_size = 128 << 10;

template <typename T> using Owned = std::unique_ptr<const T, decltype(&dxil_free)>;

struct Job {
  const DxilShader *shader;
  std::string listing;
  std::string error;
};

void work(Job &job) {
  const DxilText *listing;
  CHECK(dxil_listing(job.shader, &listing) == DXIL_STATUS_OK);
  job.listing = Owned<DxilText>(listing, dxil_free)->text;

  const DxilValidation *validation;
  CHECK(dxil_validate(job.shader, 0, &validation) == DXIL_STATUS_OK);
  CHECK(Owned<DxilValidation>(validation, dxil_free)->is_valid);

  const DxilReflection *reflection;
  CHECK(dxil_reflect(job.shader, &reflection) == DXIL_STATUS_OK);
  CHECK(Owned<DxilReflection>(reflection, dxil_free)->binding_count > 0);

  const DxilText *hlsl;
  CHECK(dxil_hlsl(job.shader, &hlsl) == DXIL_STATUS_OK);
  dxil_free(hlsl);

  CHECK(dxil_hlsl(nullptr, &hlsl) == DXIL_STATUS_NULL);
  job.error = dxil_last_error();
}

#ifdef _WIN32
HANDLE start(Job &job) {
  auto run = [](void *it) -> DWORD { return work(*static_cast<Job *>(it)), 0; };
  return CreateThread(nullptr, stack_size, run, &job, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
}

void join(HANDLE thread) { CHECK(WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0); }
#else
pthread_t start(Job &job) {
  auto run = [](void *it) -> void * { return work(*static_cast<Job *>(it)), nullptr; };
  pthread_attr_t attributes;
  pthread_t thread;
  CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, stack_size));
  CHECK(!pthread_create(&thread, &attributes, run, &job));
  return thread;
}

void join(pthread_t thread) { CHECK(!pthread_join(thread, nullptr)); }
#endif

} // namespace

int main() {
  for (const char *path : {"forward_pbr.basic.dxil", "nested/deep_types.cs.dxil"}) {
    Owned<DxilShader> shader(open_fixture(path, true), dxil_free);
    std::vector<Job> jobs(8, Job{shader.get(), "", ""});
    std::vector<decltype(start(jobs[0]))> threads;
    for (Job &job : jobs)
      threads.push_back(start(job));
    for (auto thread : threads)
      join(thread);
    for (const Job &job : jobs)
      CHECK(!job.listing.empty() && job.listing == jobs[0].listing && !job.error.empty());
  }
  CHECK(std::string(dxil_last_error()).empty());
}
