// Only one file can replace a function of Clang's. These are the parts of mends that such a file,
// most often Hooks.cpp, calls on their behalf.
#pragma once

#include <clang/Lex/Token.h>

namespace clang {
class Decl;
class Declarator;
class FunctionDecl;
class Preprocessor;
class Scope;
class Sema;
} // namespace clang

namespace llvm {
class Function;
}

namespace opencuda::mend {

// Around Preprocessor::Lex.

/// The kind of the token in `destination`, if the parser is moving past it within a launch.
/// Otherwise tok::unknown.
clang::tok::TokenKind kindThatParserConsumes(const clang::Preprocessor &preprocessor,
                                             const clang::Token &destination);
/// If `next` opens a braced list that is an argument of a launch, puts its type before it.
void nameTypeOfBracedList(clang::Preprocessor &preprocessor, clang::tok::TokenKind consumed,
                          clang::Token &next);

// Before a declarator becomes a declaration.

void makeRoomForWarpSize(clang::Sema &sema, clang::Scope *scope,
                         const clang::Declarator &declarator);
/// Whether it defines a __shared__ variable in spite of its `extern`, which then gets a warning.
bool overrulesExtern(clang::Sema &sema, const clang::Declarator &declarator);

// Before a declaration gets its attributes.

void applySparingPragma(const clang::Decl &declaration);
void makeSharedLocalStatic(clang::Decl &declaration, const clang::Declarator &declarator);

// Before Sema reports something.

bool isNeedlessWarning(const clang::Sema &sema, unsigned id);

// Around the generation of a function's body.

/// Reports the errors that DeviceInstances.cpp held back, if host code needs this body after all.
void requireInstance(const clang::FunctionDecl &source);
/// False if `source` needs no stand-in, so that Clang must generate its body.
bool generateStandIn(const clang::FunctionDecl &source, llvm::Function &generated);
void applyFunctionQualifiers(const clang::FunctionDecl &source, llvm::Function &generated);
void noteKernelName(const clang::FunctionDecl &source, const llvm::Function &generated);

} // namespace opencuda::mend
