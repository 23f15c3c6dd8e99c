// Which files are the user's, and where each goes in the output.
#pragma once

#include "tools/migrate/analysis/Tokens.h"
#include "tools/migrate/model/CudaProgram.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <map>

namespace opencuda::migrate {

/// Relative paths start at the folder that is current when they are handed over.
class FileTable {
public:
  struct Settings {
    File::Kind kind = File::Kind::Header;
    std::vector<std::string> flags;
    bool allowsOpenMP = false;
    std::vector<std::string> folders, systemFolders, forcedHeaders;
  };

  FileTable(CudaProgram &program, llvm::StringRef root);

  CudaProgram &program() { return program_; }

  /// Reads the file, unless it is known.
  llvm::Expected<FileId> add(llvm::StringRef path);
  void makeSource(FileId file, Settings settings);
  void addToolkitFolder(llvm::StringRef folder);

  /// `isSystem`: it lies among other packages' headers, where its name decides.
  bool isCudaHeader(llvm::StringRef path, bool isSystem) const;
  /// For a directive that no pass follows: sets `file` or `isCuda`, if either holds.
  void resolve(Include &include);

  const Tokens &tokens(FileId file);

  /// Sets the files' paths and flags, the include folders, and the includes' new names.
  void finish();

private:
  std::string outputPath(llvm::StringRef path);
  std::optional<FileId> findInOutput(const Include &include) const;
  void addFlags(FileId source, const Settings &settings);

  CudaProgram &program_;
  std::string start_, root_;
  std::vector<std::string> paths_;
  llvm::StringMap<FileId> ids_;
  std::map<FileId, Settings> sources_;
  std::map<FileId, Tokens> tokens_;
  std::vector<std::string> folders_, toolkitFolders_;
  /// A folder outside the root, and its place in the output.
  std::map<std::string, std::string> outsideFolders_;
};

} // namespace opencuda::migrate
