// An OMPT tool that prints each target event, with the function to which its code address belongs.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <omp-tools.h>
#include <stdio.h>

static void print(const char *event, int kind, const void *code) {
  Dl_info place = {0};
  dladdr(code, &place);
  printf("%s %d in %s\n", event, kind, place.dli_sname ? place.dli_sname : "nothing");
}

static void onConstruct(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                        ompt_data_t *task, ompt_data_t *targetTask, ompt_data_t *target,
                        const void *code) {
  if (endpoint == ompt_scope_begin)
    print("construct", kind, code);
}

static void onData(ompt_id_t target, ompt_id_t operation, ompt_target_data_op_t kind, void *from,
                   int fromDevice, void *to, int toDevice, size_t bytes, const void *code) {
  print("data", kind, code);
}

static void onLaunch(ompt_id_t target, ompt_id_t operation, unsigned teams) { puts("launch"); }

static void onStart(int device, const char *type, ompt_device_t *handle,
                    ompt_function_lookup_t lookUp, const char *documentation) {
  printf("device %d starts\n", device);
}

static void onEnd(int device) { printf("device %d ends\n", device); }

static int initialize(ompt_function_lookup_t lookUp, int host, ompt_data_t *data) {
  printf("the host is device %d\n", host);
  const ompt_set_callback_t set = (ompt_set_callback_t)lookUp("ompt_set_callback");
  set(ompt_callback_target_emi, (ompt_callback_t)onConstruct);
  set(ompt_callback_target_data_op, (ompt_callback_t)onData);
  set(ompt_callback_target_submit, (ompt_callback_t)onLaunch);
  set(ompt_callback_device_initialize, (ompt_callback_t)onStart);
  set(ompt_callback_device_finalize, (ompt_callback_t)onEnd);
  return 1;
}

static void finalize(ompt_data_t *data) { puts("the tool ends"); }

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  return &tool;
}
