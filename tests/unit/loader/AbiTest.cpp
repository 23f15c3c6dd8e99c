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
  EXPECT_EQ(MapList::toFlag, static_cast<std::int64_t>(OMP_MAP_TO));
  EXPECT_EQ(MapList::fromFlag, static_cast<std::int64_t>(OMP_MAP_FROM));
  EXPECT_EQ(MapList::alwaysFlag, static_cast<std::int64_t>(OMP_MAP_ALWAYS));
  EXPECT_EQ(MapList::deleteFlag, static_cast<std::int64_t>(OMP_MAP_DELETE));
  EXPECT_EQ(MapList::pointeeFlag, static_cast<std::int64_t>(OMP_MAP_PTR_AND_OBJ));
  EXPECT_EQ(MapList::returnFlag, static_cast<std::int64_t>(OMP_MAP_RETURN_PARAM));
  EXPECT_EQ(MapList::implicitFlag, static_cast<std::int64_t>(OMP_MAP_IMPLICIT));
  EXPECT_EQ(MapList::closeFlag, static_cast<std::int64_t>(OMP_MAP_CLOSE));
  EXPECT_EQ(MapList::presentFlag, static_cast<std::int64_t>(OMP_MAP_PRESENT));
  EXPECT_EQ(MapList::holdFlag, static_cast<std::int64_t>(OMP_MAP_OMPX_HOLD));
  EXPECT_EQ(MapList::attachFlag, static_cast<std::int64_t>(OMP_MAP_ATTACH));
  EXPECT_EQ(MapList::stridedFlag, static_cast<std::int64_t>(OMP_MAP_NON_CONTIG));
  EXPECT_EQ(MapList::memberBits, static_cast<std::int64_t>(OMP_MAP_MEMBER_OF));
  EXPECT_EQ(defaultDevice, llvm::omp::OMP_DEVICEID_UNDEF);
}

} // namespace
} // namespace opencuda::openmp
