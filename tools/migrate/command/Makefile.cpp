#include "tools/migrate/command/Makefile.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"
#include "tools/command/Tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace opencuda::migrate {
namespace {

namespace fs = llvm::sys::fs;
using llvm::ArrayRef;
using llvm::StringRef;

constexpr const char *head = R"(# The {0} translation of {1}.
#   make{2}
#   make clean
)";

constexpr const char *ownCommands = R"(
# make would take even these from the environment.
override MAKE := $(if $(filter default,$(origin MAKE_COMMAND)),$(MAKE_COMMAND),make)
override .SHELLFLAGS := -c
override .EXTRA_PREREQS :=
override VPATH :=
override .DEFAULT_GOAL := all
)";

constexpr const char *environmentGuard = R"(
# Only the command line sets these. In the environment, such names belong to something else.
$(foreach name,{0},\
  $(if $(filter environment% file,$(origin $(name))),$(eval override undefine $(name))))
)";

constexpr const char *names = R"(
override PROGRAM := {0}
BUILD ?= {1}
ifneq ($(words $(BUILD)),1)
$(error BUILD must name one folder, with no space in its path)
endif
override PRODUCTS :=
override SOURCES := {2}
override OBJECTS := $(SOURCES:%=$(BUILD)/%.o)
)";

/// What make and compilers usually take from the environment, and where tools are installed.
constexpr StringRef usualVariables[] = {"CC",       "CXX",       "CFLAGS",         "CPPFLAGS",
                                        "CXXFLAGS", "LDFLAGS",   "LDLIBS",         "MAKE",
                                        "HOME",     "ROCM_PATH", "XDG_CACHE_HOME", "XDG_DATA_HOME"};

constexpr StringRef programGoals = R"(
.PHONY: all run clean
all: $(BUILD)/$(PROGRAM)

run: all
	@$(ENVIRONMENT) $(LAUNCHER) $(BUILD)/$(PROGRAM) $(ARGS)
)";

constexpr StringRef libraryGoals = R"(
.PHONY: all run clean
all: $(OBJECTS)

run: all
	@echo "There is nothing to run: no source has a main function." >&2; exit 1
)";

constexpr const char *cleanGoal = R"(
# Any other folder may hold files that are not ours, and its name may come from an outer make. It
# loses only what the rules name, and only if they have run there.
override STAMP := $(BUILD)/.$(PROGRAM).migrated
$(OBJECTS): | $(STAMP)
$(STAMP):
	@mkdir -p $(@D) && touch $@

clean:
ifeq ($(BUILD),{0})
	rm -rf {0}
else ifneq ($(wildcard $(STAMP)),)
	rm -f $(STAMP) $(OBJECTS) $(OBJECTS:.o=.d) $(addprefix $(BUILD)/,$(PROGRAM) $(PRODUCTS))
endif

# Whether this machine can build the program, and run it.
.PHONY: tools device

.DELETE_ON_ERROR:
$(OBJECTS): Makefile
-include $(OBJECTS:.o=.d)

)";

/// As the value of a variable that recipes hand to the shell.
std::string wordsForMake(const Command &words) {
  const std::map<char, StringRef> escapes = {{'$', "$$"}, {'#', "\\#"}, {'\'', R"('\'')"}};
  Command result;
  for (const StringRef word : words) {
    const bool isPlain = llvm::all_of(llvm::split(word, '='),
                                      [](StringRef part) { return part == safeForMake(part); });
    std::string text;
    for (const char &letter : word)
      text += escapes.contains(letter) ? escapes.at(letter) : StringRef(&letter, 1);
    result.push_back(isPlain ? text : "'" + text + "'");
  }
  return llvm::join(result, " ");
}

/// A name that no folder of sources has. Objects mirror those, and `make clean` must spare them.
std::string besideFolders(std::string name, const Translation &translation) {
  while (llvm::any_of(translation.files,
                      [&](const OutputFile &file) { return file.path.starts_with(name + "/"); }))
    name += "-out";
  return name;
}

/// A header that -include names may have been renamed.
Command flagsOf(FileId source, const Translation &translation, const CudaProgram &program) {
  Command flags = program.files[source].flags;
  for (std::string &flag : flags)
    for (const OutputFile &file : translation.files)
      if (file.renamedFrom == flag)
        flag = file.path;
  return flags;
}

std::string variables(const Translation &translation, const CudaProgram &program,
                      ArrayRef<std::string> linkFlags) {
  Command folders{"-Iopencuda"};
  for (const std::string &folder : program.includeFolders)
    folders.push_back("-I" + (folder.empty() ? "." : folder));
  std::string text = "override CPPFLAGS += " + wordsForMake(folders) + "\n";

  Command libraries;
  llvm::copy_if(linkFlags, std::back_inserter(libraries), [](StringRef flag) {
    return !flag.starts_with("-lcu") || flag == "-lcurl" || flag == "-lcurses";
  });
  if (llvm::any_of(program.files,
                   [](const File &file) { return llvm::is_contained(file.flags, "-fopenmp"); }))
    libraries.emplace_back("-fopenmp");
  if (!libraries.empty())
    text += "override LDLIBS += " + wordsForMake(libraries) + "\n";
  for (const OutputFile &file : translation.files)
    if (file.compiledLike && !program.files[*file.compiledLike].flags.empty())
      text += "$(BUILD)/" + file.path + ".o: SOURCE_FLAGS := " +
              wordsForMake(flagsOf(*file.compiledLike, translation, program)) + "\n";
  return text;
}

/// All that a Makefile reads, but for the usual ones. A new rule thus cannot forget one.
std::set<StringRef> ownVariablesIn(StringRef text) {
  std::set<StringRef> found;
  for (const StringRef start : {"$(", "ifdef "})
    for (const StringRef rest : llvm::drop_begin(llvm::split(text, start)))
      found.insert(
          rest.take_while([](char letter) { return llvm::isUpper(letter) || letter == '_'; }));
  std::erase_if(found, [](StringRef name) {
    return name.empty() || llvm::is_contained(usualVariables, name);
  });
  return found;
}

std::string makefile(const Translation &translation, const CudaProgram &program,
                     const Target &target, ArrayRef<std::string> linkFlags, StringRef rules) {
  std::vector<StringRef> sources;
  for (const OutputFile &file : translation.files)
    if (file.compiledLike)
      sources.emplace_back(file.path);
  const std::string build = besideFolders("build", translation);
  std::string text = llvm::formatv(names, besideFolders(program.name, translation), build,
                                   llvm::join(sources, " "));
  text += variables(translation, program, linkFlags);
  if (rules.contains("$(OPENCUDA)"))
    text += "TRANSLATOR := " + wordsForMake({thisProgram()}) +
            "\nOPENCUDA ?= $(if $(shell command -v $(TRANSLATOR)),$(TRANSLATOR),opencuda)\n";
  text +=
      ((program.hasMain ? programGoals : libraryGoals) + llvm::formatv(cleanGoal, build) + rules)
          .str();
  return llvm::formatv(head, target.title, program.name,
                       program.hasMain ? "\n#   make run [ARGS=...]" : "")
             .str() +
         ownCommands +
         llvm::formatv(environmentGuard, llvm::join(ownVariablesIn(text), " ")).str() + text;
}

} // namespace

std::string safeForMake(StringRef path) {
  std::string result = path.str();
  for (char &letter : result)
    if (llvm::isASCII(letter) && !llvm::isAlnum(letter) && !StringRef("/._-+").contains(letter))
      letter = '_';
  return result;
}

void makePathsSafe(CudaProgram &program) {
  const auto makeSafe = [&](std::string &path) {
    std::vector<std::string> names;
    for (const StringRef name : llvm::split(path, '/')) {
      const bool isSpelled = llvm::any_of(program.includes, [&](const Include &include) {
        return program.text(include.name).contains(name);
      });
      names.push_back(isSpelled ? name.str() : safeForMake(name));
    }
    path = llvm::join(names, "/");
  };
  for (File &file : program.files)
    makeSafe(file.path);
  llvm::for_each(program.includeFolders, makeSafe);
}

llvm::Error addBuildFiles(Translation &translation, const CudaProgram &program,
                          const Target &target, ArrayRef<std::string> linkFlags) {
  const std::string folder =
      joinPath(Installation::ofThisProgram().runtimeFolder, "migrate/" + target.name);
  std::string rules;
  if (llvm::Error error = readFile(joinPath(folder, "rules.mk")).moveInto(rules))
    return error;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    OutputFile file{.path = "opencuda" + entry->path().substr(folder.size())};
    if (fs::is_directory(entry->path()) || file.path == "opencuda/rules.mk")
      continue;
    if (llvm::Error unread = readFile(entry->path()).moveInto(file.text))
      return unread;
    translation.files.push_back(std::move(file));
  }
  if (error)
    return failure("cannot read '" + folder + "': " + error.message());
  translation.files.push_back(
      {.path = "Makefile", .text = makefile(translation, program, target, linkFlags, rules)});
  return llvm::Error::success();
}

OutputFile makefileOfFolders(ArrayRef<std::string> folders) {
  return {.path = "Makefile",
          .text = std::string("# Each program has a folder and a Makefile of its own.\n") +
                  ownCommands + "\noverride PROGRAMS := " + llvm::join(folders, " ") + R"(

.PHONY: all run clean
all run clean:
	@status=0; for program in $(PROGRAMS); do $(MAKE) -C $$program $@ || status=1; done; exit $$status
)"};
}

} // namespace opencuda::migrate
