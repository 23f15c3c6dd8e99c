#include "tools/migrate/analysis/Spellings.h"

#include "tools/migrate/model/Queries.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate {
namespace {

using namespace clang;
using Kind = Use::Kind;

constexpr StringRef attributes[] = {"__align__",       "__builtin_align__", "__cluster_dims__",
                                    "__constant__",    "__device__",        "__forceinline__",
                                    "__global__",      "__grid_constant__", "__host__",
                                    "__inline_hint__", "__launch_bounds__", "__managed__",
                                    "__maxnreg__",     "__noinline__",      "__shared__"};

constexpr StringRef conditionals[] = {"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef"};

/// The compiler defines some of them, and no pass defines all.
bool isCudaMacro(StringRef name, const MacroInfo *macro, Places &places) {
  static const llvm::Regex predefined("^__(CUDA(_|CC)|NVCC_|NVPTX_)");
  const Origin origin = macro ? places.origin(macro->getDefinitionLoc()) : Origin::System;
  return origin == Origin::Cuda || (origin == Origin::System && predefined.match(name));
}

class Watcher : public PPCallbacks {
public:
  Watcher(Places &places, Findings &findings, Preprocessing &record)
      : places_(places), findings_(findings), record_(record) {}

  void read(const Token &token) {
    if (token.isAnnotation() || !(token.getIdentifierInfo() || token.is(tok::lesslessless)))
      return;
    const Span span = places_.spelling(token.getLocation());
    if (span.empty())
      return;
    findings_.markCompiled(span);
    // A keyword to Clang; and C++ sources often define the others away.
    if (llvm::is_contained(attributes, places_.text(span)))
      record_.expansions[span].push_back(token.getLocation());
  }

private:
  void LexedFileChanged(FileID file, LexedFileChangeReason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (const std::optional<FileId> id = places_.fileOf(file))
      record_.files.insert(*id);
  }

  void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange,
                    const MacroArgs *) override {
    read(name);
    const StringRef text = name.getIdentifierInfo()->getName();
    const bool isAssert = text == "assert" &&
                          places_.origin(macro.getMacroInfo()->getDefinitionLoc()) != Origin::User;
    if (places_.origin(name.getLocation()) != Origin::User ||
        llvm::is_contained(attributes, text) ||
        !(isAssert || isCudaMacro(text, macro.getMacroInfo(), places_)))
      return;
    const Span span = places_.exact(name.getLocation()).span;
    if (places_.text(span) == text)
      record_.expansions[span].push_back(name.getLocation());
    else if (places_.text(span).contains("##"))
      findings_.addNote({Note::Kind::Todo, span, text.str(),
                         text.str() + " is a macro of CUDA's whose name is put together by ##"});
  }

  void InclusionDirective(SourceLocation hash, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef header, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind kind) override {
    const Span start = places_.spelling(hash);
    if (!start.empty() && header)
      record_.includes[start] = {header->getName().str(), SrcMgr::isSystem(kind)};
  }

  void If(SourceLocation keyword, SourceRange, ConditionValueKind) override { test(keyword); }
  void Elif(SourceLocation keyword, SourceRange, ConditionValueKind, SourceLocation) override {
    test(keyword);
  }
  void Ifdef(SourceLocation keyword, const Token &, const MacroDefinition &) override {
    test(keyword);
  }
  void Ifndef(SourceLocation keyword, const Token &, const MacroDefinition &) override {
    test(keyword);
  }
  void test(SourceLocation keyword) { record_.conditions.insert(places_.spelling(keyword)); }

  Places &places_;
  Findings &findings_;
  Preprocessing &record_;
};

class Scanner {
public:
  Scanner(const Pass &pass, FileTable &files, Preprocessing &record, FileId file)
      : pass_(pass), files_(files), record_(record), tokens_(files.tokens(file)) {}

  void scan() {
    for (size_t index = 0; index < tokens_.size(); ++index)
      if (tokens_[index].directive == index)
        index = scanDirective(index);
      else
        scanToken(index);
  }

private:
  /// Gives its last token.
  size_t scanDirective(size_t hash) {
    const size_t last = tokens_.lastOfDirective(hash);
    const StringRef keyword = last > hash ? tokens_.text(hash + 1) : "";
    if (keyword == "include" && last > hash + 1)
      addInclude(hash, last);
    else if (keyword == "define")
      scanDefinition(hash + 2, last);
    else if (llvm::is_contained(conditionals, keyword))
      scanCondition(hash + 1, last);
    else if (keyword == "pragma" && tokens_.text(hash + 2) == "omp" &&
             tokens_.text(hash + 3) == "target")
      pass_.findings.addNote({Note::Kind::Warning, tokens_.span(hash, hash + 3), "omp target",
                              "an OpenMP target directive is left as it is, and runs on the host"});
    return last;
  }

  void addInclude(size_t hash, size_t last) {
    Include include{.directive = tokens_.span(hash, last)};
    if (const StringRef first = tokens_.text(hash + 2); first == "<" || first.starts_with("\""))
      include.name = tokens_.span(hash + 2, last);
    const auto followed = record_.includes.find(tokens_[hash].span);
    include.isSkipped = followed == record_.includes.end();
    if (!include.isSkipped) {
      const auto &[path, isSystem] = followed->second;
      include.isCuda = files_.isCudaHeader(path, isSystem);
      if (!include.isCuda && !isSystem)
        include.file = llvm::expectedToOptional(files_.add(path));
    } else if (pass_.places.text(include.name).size() > 2) {
      files_.resolve(include);
    }
    if (include.file)
      record_.files.insert(*include.file);
    if (include.name.empty() && (include.isCuda || include.file))
      pass_.findings.addNote({include.isCuda ? Note::Kind::Todo : Note::Kind::Warning,
                              include.directive, "#include",
                              "a macro names the header of this #include, and is left as it is"});
    pass_.findings.addInclude(include);
  }

  void scanDefinition(size_t name, size_t last) {
    size_t body = name + 1;
    std::vector<StringRef> parameters;
    if (tokens_.text(body) == "(" && tokens_[body].span.begin == tokens_[name].span.end)
      for (const size_t close = tokens_.closing(body).value_or(last); body <= close; ++body)
        parameters.push_back(tokens_.text(body));
    for (size_t index = body; index <= last; ++index)
      if (!tokens_[index].isName || !llvm::is_contained(parameters, tokens_.text(index)))
        scanToken(index);
  }

  void scanCondition(size_t keyword, size_t last) {
    const bool isSkipped = !record_.conditions.contains(tokens_[keyword].span);
    for (size_t index = keyword + 1; index <= last; ++index)
      if (tokens_[index].isName && namesCudaMacro(index))
        add({Kind::Macro, tokens_.text(index).str()}, index, index, isSkipped);
  }

  void scanToken(size_t index) {
    const StringRef text = tokens_.text(index);
    const Span span = tokens_[index].span;
    if (text == "<<<" && tokens_.text(index - 1) != "operator")
      noteIfSkipped(span, "kernel launch");
    if (!tokens_[index].isName)
      return;
    if ((text == "__global__" || text == "__device__") && !tokens_[index].directive &&
        tokens_.text(index - 1) != "__host__" && tokens_.text(index + 1) != "__host__")
      noteIfSkipped(span, text == "__global__" ? "kernel" : "device code");
    if (text == "template" && tokens_[index + 1].isName &&
        !llvm::is_contained({".", "->", "::"}, tokens_.text(index - 1)))
      scanInstantiation(index);

    const auto expansions = record_.expansions.find(span);
    if (expansions != record_.expansions.end()) {
      // Only GCC's attribute is written like this.
      if (text != "__noinline__" || tokens_.text(index - 1) != "(")
        addExpansions(index, expansions->second);
    } else if (llvm::is_contained(attributes, text) || namesCudaMacro(index)) {
      add(macroNamed(text), index, index, /*isSkipped=*/true);
    } else if (!pass_.findings.isCompiled(span) || index < instantiationEnd_) {
      scanName(index, /*isSkipped=*/!pass_.findings.isCompiled(span));
    }
  }

  void noteIfSkipped(Span place, StringRef subject) {
    pass_.findings.addSkippedNote(
        {Note::Kind::Warning, place, subject.str(),
         "this " + subject.str() +
             " is not compiled with these flags, so its translation is incomplete"});
  }

  static CudaName macroNamed(StringRef name) {
    if (name == "assert")
      return {Kind::Function, name.str(), /*needsDevice=*/true};
    return {llvm::is_contained(attributes, name) ? Kind::Attribute : Kind::Macro, name.str()};
  }

  bool namesCudaMacro(size_t index) {
    Preprocessor &preprocessor = pass_.sema.getPreprocessor();
    const StringRef name = tokens_.text(index);
    return isCudaMacro(name, preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name)),
                       pass_.places);
  }

  void addExpansions(size_t index, llvm::ArrayRef<SourceLocation> expansions) {
    for (const SourceLocation location : expansions) {
      std::optional<FunctionId> function;
      for (const Reading &reading : pass_.places.readings(location))
        if (!function)
          function = functionAt(pass_.program(), reading.span);
      UseSighting sighting = describe(macroNamed(tokens_.text(index)), index, index);
      sighting.setting.function = function;
      pass_.findings.addUse(std::move(sighting));
    }
  }

  /// Goes by what the name would mean outside all functions.
  void scanName(size_t first, bool isSkipped) {
    const StringRef before = tokens_.text(first - 1);
    const bool isMember =
        before == "." || before == "->" ||
        (before == "::" && (tokens_[first - 2].isName || tokens_.text(first - 2) == ">"));
    if (isMember || before == "##" || tokens_.text(first + 1) == "##")
      return;
    size_t last = first;
    std::vector<const NamedDecl *> found = pass_.names.lookUp(tokens_.text(first));
    while (!found.empty() && tokens_.text(last + 1) == "::" && tokens_[last + 2].isName) {
      auto inner = pass_.names.lookUp(tokens_.text(last + 2), found.front());
      if (inner.empty())
        break;
      found = std::move(inner);
      last += 2;
    }
    std::optional<CudaName> meaning = pass_.names.classify(found);
    if (!meaning)
      return;
    const StringRef after = tokens_.text(last + 1);
    if (meaning->kind == Kind::Builtin && after == "." && tokens_[last + 2].isName)
      meaning->name += "." + tokens_.text(last += 2).str();
    // A variable may be called min or norm.
    const bool isDistinct =
        llvm::any_of(meaning->name, llvm::isUpper) || after == "(" ||
        (meaning->kind == Kind::Type && (tokens_[last + 1].isName || meaning->name != "half"));
    if (isDistinct || last > first)
      add(*meaning, first, last, isSkipped);
  }

  /// Clang keeps no tree of `template void scale<float4>(float4 *);`.
  void scanInstantiation(size_t keyword) {
    const size_t first = tokens_.text(keyword - 1) == "extern" ? keyword - 1 : keyword;
    const Span whole = tokens_.withSemicolon(tokens_.span(first, keyword));
    instantiationEnd_ = tokens_[keyword].directive && whole.end == tokens_[keyword].span.end
                            ? tokens_.lastOfDirective(*tokens_[keyword].directive) + 1
                            : tokens_.at(whole.end);
    for (size_t name = keyword + 1; name < instantiationEnd_; ++name) {
      const size_t open =
          tokens_.text(name + 1) == "<" ? tokens_.closing(name + 1).value_or(name) + 1 : name + 1;
      const std::optional<size_t> close = tokens_.closing(open);
      if (!tokens_[name].isName || tokens_.text(open) != "(" || !close)
        continue;
      Function::Declaration declaration{.span = tokens_.span(first, instantiationEnd_ - 1),
                                        .name = tokens_[name].span,
                                        .parameterList = tokens_.span(open, *close),
                                        .parameters = tokens_.items(open, *close),
                                        .isInstantiation = true};
      declaration.parameterNames.resize(declaration.parameters.size());
      if (open > name + 1)
        declaration.templateArguments = pass_.places.text(tokens_.span(name + 1, open - 1));
      if (addInstantiation(std::move(declaration)))
        return;
    }
  }

  bool addInstantiation(Function::Declaration declaration) {
    const StringRef name = pass_.places.text(declaration.name);
    Function *best = nullptr;
    for (Function &function : pass_.program().functions) {
      if (!function.isTemplate || function.declarations.empty() ||
          pass_.places.text(function.declarations.front().name) != name)
        continue;
      if (llvm::any_of(function.declarations,
                       [&](const auto &known) { return known.name == declaration.name; }))
        return true;
      if (!best || function.declarations.front().parameters.size() == declaration.parameters.size())
        best = &function;
    }
    if (best)
      best->declarations.push_back(std::move(declaration));
    return best;
  }

  UseSighting describe(const CudaName &meaning, size_t first, size_t last) {
    Use use{.kind = meaning.kind, .name = meaning.name, .span = tokens_.span(first, last)};
    const std::optional<size_t> close =
        tokens_.text(last + 1) == "(" ? tokens_.closing(last + 1) : std::nullopt;
    if (close && takesArguments(meaning)) {
      use.call = {.span = tokens_.span(first, *close)};
      for (const Span item : tokens_.items(last + 1, *close))
        use.call->arguments.push_back(
            {.span = item, .core = item, .isPack = pass_.places.text(item) == "__VA_ARGS__"});
    }
    return {std::move(use), {.isDevicePass = pass_.tree != nullptr}, meaning.needsDevice};
  }

  bool takesArguments(const CudaName &meaning) {
    Preprocessor &preprocessor = pass_.sema.getPreprocessor();
    const MacroInfo *macro =
        preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(meaning.name));
    return macro ? macro->isFunctionLike() : meaning.kind == Kind::Function;
  }

  void add(const CudaName &meaning, size_t first, size_t last, bool isSkipped) {
    UseSighting sighting = describe(meaning, first, last);
    sighting.use.isSkipped = isSkipped;
    sighting.setting.function = functionAt(pass_.program(), sighting.use.span);
    pass_.findings.addUse(std::move(sighting));
  }

  const Pass &pass_;
  FileTable &files_;
  Preprocessing &record_;
  const Tokens &tokens_;
  /// The first token after the latest explicit instantiation.
  size_t instantiationEnd_ = 0;
};

} // namespace

void watchPreprocessor(Preprocessor &preprocessor, Places &places, Findings &findings,
                       Preprocessing &record) {
  auto watcher = std::make_unique<Watcher>(places, findings, record);
  preprocessor.setTokenWatcher([&watcher = *watcher](const Token &token) { watcher.read(token); });
  preprocessor.addPPCallbacks(std::move(watcher));
}

void scanSpellings(const Pass &pass, FileTable &files, Preprocessing record) {
  // A skipped #include adds to the files.
  for (std::set<FileId> scanned; scanned.size() < record.files.size();)
    for (const FileId file : record.files)
      if (scanned.insert(file).second)
        Scanner(pass, files, record, file).scan();
}

} // namespace opencuda::migrate
