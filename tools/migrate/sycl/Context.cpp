#include "tools/migrate/sycl/Context.h"

#include "tools/migrate/mappings/Mappings.h"

namespace opencuda::migrate::sycl {

using llvm::Twine;

bool Context::isReachable(Span place) const {
  const std::vector<FunctionId> around = functionsAround(program, place);
  return around.empty() || program.functions[around.front()].isReachable;
}

void Context::refuse(Span place, const Twine &subject, const Twine &message) {
  if (isReachable(place))
    return rewriter.todo(place, subject, message);
  if (switchedOff.insert(functionsAround(program, place).front()).second)
    rewriter.warn(place, subject, message + "; nothing calls this function, so it is switched off");
}

void Context::refuse(const Use &use) {
  if (use.kind == Use::Kind::InlinePtx)
    refuse(use.span, "inline PTX", noCounterpart("inline PTX", "SYCL"));
  else if (use.kind == Use::Kind::Function && use.isInDeviceCode && !use.isSkipped)
    // The host's library may have a function of that name: malloc, clock.
    refuseAndBreak(use.span, use.name, noCounterpart(use.name, "SYCL"));
  else if (!use.isSkipped)
    refuse(use.span, use.name, noCounterpart(use.name, "SYCL"));
}

void Context::refuseAndBreak(Span place, const Twine &subject, const Twine &message) {
  refuse(place, subject, message);
  if (isReachable(place) && !place.empty())
    rewriter.insertBefore(place, "UNTRANSLATED ");
}

void Context::addCaveat(const Use &use, const Mapping &row) {
  if (!row.caveat.empty() && isLive(program, use))
    rewriter.warn(use.span, use.name, use.name + " " + row.caveat);
}

void Context::useExtension(Span place, const Twine &subject, const Twine &reason) {
  headers[place.file].insert("sycl_extensions.h");
  if (isReachable(place))
    rewriter.warn(place, subject, subject + " comes from an extension of DPC++, since " + reason);
}

} // namespace opencuda::migrate::sycl
