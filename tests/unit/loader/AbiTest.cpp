// Pins what runtime/openmp/Abi.h restates to the headers that LLVM installs.

#include "runtime/openmp/Abi.h"

#include <gtest/gtest.h>
#include <llvm/Frontend/Offloading/Utility.h>
#include <llvm/Frontend/OpenMP/OMPConstants.h>

namespace opencuda::openmp {
namespace {

TEST(OpenMPAbi, AnEntryHasLlvmsLayout) {
  using Theirs = llvm::offloading::EntryTy;
  EXPECT_EQ(sizeof(Entry), sizeof(Theirs));
  EXPECT_EQ(offsetof(Entry, kind), offsetof(Theirs, Kind));
  EXPECT_EQ(offsetof(Entry, flags), offsetof(Theirs, Flags));
  EXPECT_EQ(offsetof(Entry, address), offsetof(Theirs, Address));
  EXPECT_EQ(offsetof(Entry, name), offsetof(Theirs, SymbolName));
  EXPECT_EQ(offsetof(Entry, size), offsetof(Theirs, Size));
  EXPECT_EQ(offsetof(Entry, data), offsetof(Theirs, Data));
  EXPECT_EQ(Entry::openmpKind, llvm::object::OFK_OpenMP);
}

TEST(OpenMPAbi, MapFlagsHaveLlvmsValues) {
  using enum llvm::omp::OpenMPOffloadMappingFlags;
  EXPECT_EQ(MapList::parameterFlag, static_cast<std::int64_t>(OMP_MAP_TARGET_PARAM));
  EXPECT_EQ(MapList::privateFlag, static_cast<std::int64_t>(OMP_MAP_PRIVATE));
  EXPECT_EQ(MapList::literalFlag, static_cast<std::int64_t>(OMP_MAP_LITERAL));
  EXPECT_EQ(MapList::stridedFlag, static_cast<std::int64_t>(OMP_MAP_NON_CONTIG));
  EXPECT_EQ(MapList::memberBits, static_cast<std::int64_t>(OMP_MAP_MEMBER_OF));
  EXPECT_EQ(defaultDevice, llvm::omp::OMP_DEVICEID_UNDEF);
}

} // namespace
} // namespace opencuda::openmp
