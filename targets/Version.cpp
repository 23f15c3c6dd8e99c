#include "targets/Version.h"

#include <algorithm>

namespace opencuda::targets {
namespace {

struct Release {
  CudaVersion cuda;
  PtxVersion ptx;
  unsigned driverBranch;
};

constexpr Release releases[] = {
    {10000, {6, 3}, 410}, {10010, {6, 4}, 418}, {10020, {6, 5}, 440}, {11000, {7, 0}, 450},
    {11010, {7, 1}, 455}, {11020, {7, 2}, 460}, {11030, {7, 3}, 465}, {11040, {7, 4}, 470},
    {11050, {7, 5}, 495}, {11060, {7, 6}, 510}, {11070, {7, 7}, 515}, {11080, {7, 8}, 520},
    {12000, {8, 0}, 525}, {12010, {8, 1}, 530}, {12020, {8, 2}, 535}, {12030, {8, 3}, 545},
    {12040, {8, 4}, 550}, {12050, {8, 5}, 555}, {12060, {8, 5}, 560}, {12070, {8, 6}, 565},
    {12080, {8, 7}, 570}, {12090, {8, 8}, 575}, {13000, {9, 0}, 580},
};

// Past the table, PTX 9.n is taken to come with CUDA 13.n.
constexpr unsigned cudaMajorAheadOfPtx = 4;

} // namespace

std::string PtxVersion::text() const { return std::to_string(major) + "." + std::to_string(minor); }

std::string cudaVersionText(CudaVersion version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string driverText(CudaVersion version) {
  std::string cuda = "CUDA " + cudaVersionText(version);
  const auto *release = std::ranges::find(releases, version, &Release::cuda);
  if (release == std::end(releases))
    return cuda;
  return "r" + std::to_string(release->driverBranch) + " (" + cuda + ")";
}

CudaVersion cudaVersionOfDriver(unsigned branch) {
  const auto *later = std::ranges::upper_bound(releases, branch, {}, &Release::driverBranch);
  if (later == std::begin(releases))
    return 0;
  const Release &release = *std::prev(later);
  // A minor version comes about every ten branches.
  const unsigned minors =
      later == std::end(releases) ? (branch - release.driverBranch + 5) / 10 : 0;
  return release.cuda + static_cast<CudaVersion>(minors * 10);
}

CudaVersion firstDriverFor(PtxVersion version) {
  const auto *release = std::ranges::lower_bound(releases, version, {}, &Release::ptx);
  if (release != std::end(releases))
    return release->cuda;
  return static_cast<CudaVersion>((version.major + cudaMajorAheadOfPtx) * 1000 +
                                  version.minor * 10);
}

PtxVersion newestPtxFor(CudaVersion version) {
  const auto *later = std::ranges::upper_bound(releases, version, {}, &Release::cuda);
  if (later == std::end(releases))
    return {version / 1000 - cudaMajorAheadOfPtx, version % 1000 / 10U};
  return later == std::begin(releases) ? PtxVersion{} : std::prev(later)->ptx;
}

} // namespace opencuda::targets
