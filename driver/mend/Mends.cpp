#include "driver/mend/Mend.h"
#include "driver/support/Errors.h"

#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>

namespace opencuda::mend {

#define MEND(name) extern const Mend name;
#include "driver/mend/Mends.def"
#undef MEND

namespace {

struct Row {
  llvm::StringLiteral name;
  const Mend *mend;
};

constexpr Row rows[] = {
#define MEND(name) {#name, &(name)},
#include "driver/mend/Mends.def"
#undef MEND
};

llvm::SmallVector<llvm::StringRef> skippedNames() {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(skipList(), names, ", ");
  return names;
}

/// Calls `action` with this hook of each mend that has one and is on.
template <typename Hook, typename Action> void forEach(Hook Mend::*hook, Action action) {
  for (const Row &row : rows)
    if (row.mend->*hook && row.mend->isOn())
      action(row.mend->*hook);
}

} // namespace

llvm::StringRef skipList() {
  static const std::string list = llvm::StringRef(std::getenv("OPENCUDA_SKIP_MENDS")).str();
  return list;
}

bool Mend::isOn() const {
  return skipList().empty() || llvm::none_of(rows, [this](const Row &row) {
           return row.mend == this && llvm::is_contained(skippedNames(), row.name);
         });
}

llvm::Error checkSkipList() {
  const auto names = llvm::map_range(rows, [](const Row &row) { return row.name; });
  for (const llvm::StringRef name : skippedNames())
    if (!llvm::is_contained(names, name))
      return usageError("OPENCUDA_SKIP_MENDS: '" + name +
                        "' is not a mend\n  choose from: " + llvm::join(names, ", "));
  return llvm::Error::success();
}

void prepare(const Pass &pass) {
  forEach(&Mend::prepare, [&](auto hook) { hook(pass); });
}

Consumer watch(clang::CompilerInstance &compiler, Consumer consumer) {
  forEach(&Mend::watch, [&](auto hook) {
    if (Consumer watcher = consumer ? hook(compiler) : nullptr)
      consumer = inSequence(std::move(watcher), std::move(consumer));
  });
  return consumer;
}

Consumer wrapGenerator(const Pass &pass, Consumer generator) {
  if (generator)
    forEach(&Mend::wrapGenerator, [&](auto hook) { generator = hook(pass, std::move(generator)); });
  return generator;
}

void finish(llvm::Module &module) {
  forEach(&Mend::finish, [&](auto hook) { hook(module); });
}

Consumer inSequence(Consumer first, Consumer second) {
  if (!second)
    return nullptr;
  std::vector<Consumer> consumers;
  consumers.push_back(std::move(first));
  consumers.push_back(std::move(second));
  return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
}

} // namespace opencuda::mend
