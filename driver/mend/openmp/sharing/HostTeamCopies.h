#pragma once

namespace clang {
class VarDecl;
}

namespace opencuda::mend {

void giveToHostTeams(const clang::VarDecl &variable);

} // namespace opencuda::mend
