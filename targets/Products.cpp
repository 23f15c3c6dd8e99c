#include "targets/Products.h"

#include "targets/Processor.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace opencuda::targets {
namespace {

struct Generation {
  unsigned sm;
  std::string_view names;
};

constexpr Generation generations[] = {
    {35, "K20,K40"},
    {37, "K80"},
    {50, "M10,GTX 750"},
    {52, "M40,M60,GTX 950,GTX 960,GTX 970,GTX 980"},
    {60, "P100,GP100"},
    {61, "P4,P40,P2000,P4000,P5000,P6000,GTX 1050,GTX 1060,GTX 1070,GTX 1080,TITAN Xp"},
    {70, "V100,V100S,GV100,TITAN V"},
    {75, "T4,T4G,T400,T600,T1000,T1200,T2000,GTX 1650,GTX 1660,RTX 2060,RTX 2070,RTX 2080,"
         "TITAN RTX,Quadro RTX 4000,Quadro RTX 5000,Quadro RTX 6000,Quadro RTX 8000"},
    {80, "A100,A800,A30"},
    {86, "A2,A10,A10G,A16,A40,RTX 3050,RTX 3060,RTX 3070,RTX 3080,RTX 3090,RTX A400,RTX A1000,"
         "RTX A2000,RTX A3000,RTX A4000,RTX A4500,RTX A5000,RTX A5500,RTX A6000"},
    {87, "Orin,AGX Orin,Orin NX,Orin Nano"},
    {89, "L2,L4,L20,L40,L40S,RTX 4050,RTX 4060,RTX 4070,RTX 4080,RTX 4090,RTX 2000 Ada,"
         "RTX 4000 Ada,RTX 4500 Ada,RTX 5000 Ada,RTX 5880 Ada,RTX 6000 Ada"},
    {90, "H100,H200,H800,H20,GH200"},
    {100, "B100,B200,GB200"},
    {103, "B300,GB300"},
    {110, "Thor,AGX Thor,T4000,T5000"},
    {120, "RTX 5050,RTX 5060,RTX 5070,RTX 5080,RTX 5090,RTX PRO 2000,RTX PRO 4000,RTX PRO 4500,"
          "RTX PRO 5000,RTX PRO 6000"},
    {121, "GB10,DGX Spark"},
};

/// Brands and variants, which never change the capability.
constexpr std::string_view idleWords[] = {
    "nvidia", "geforce", "tesla",     "jetson",  "grid",   "pcie",       "nvl",
    "ti",     "super",   "d",         "laptop",  "gpu",    "generation", "sff",
    "max",    "q",       "blackwell", "edition", "server", "workstation"};

bool isIdle(std::string_view word) {
  // "80gb", "sxm4", "hbm3e"
  return std::ranges::count(idleWords, word) || word.ends_with("gb") || word.starts_with("sxm") ||
         word.starts_with("hbm");
}

/// The words that tell products apart, in lower case and run together.
std::string keyOf(std::string_view name) {
  std::string key;
  std::string word;
  for (const unsigned char c : std::string(name) + ' ') {
    if (std::isalnum(c)) {
      word += static_cast<char>(std::tolower(c));
      continue;
    }
    if (!isIdle(word))
      key += word;
    word.clear();
  }
  return key;
}

} // namespace

std::vector<ProductName> productNames() {
  std::vector<ProductName> products;
  for (auto [sm, names] : generations)
    while (!names.empty()) {
      products.push_back({names.substr(0, names.find(',')), sm});
      names.remove_prefix(std::min(products.back().name.size() + 1, names.size()));
    }
  // So that a new family's folder is all that its first product needs.
  for (const Processor &processor : processors())
    if (!std::ranges::count(generations, processor.sm, &Generation::sm))
      products.push_back({processor.product.name, processor.sm});
  return products;
}

std::optional<ProductName> findProduct(std::string_view name) {
  const std::string key = keyOf(name);
  for (const ProductName &product : productNames())
    // People say "A6000" for "RTX A6000", and nvidia-smi says "Quadro P4000" for "P4000".
    if (const std::string known = keyOf(product.name);
        key == known || "rtx" + key == known || key == "quadro" + known)
      return product;
  return std::nullopt;
}

} // namespace opencuda::targets
