#include "offload/abi/Settings.h"
#include "runtime/loader/VirtualDevices.h"

#include <gmock/gmock.h>

namespace opencuda::loader {
namespace {

using image::Image;
using image::Kind;
using testing::ElementsAre;
using testing::HasSubstr;
using enum DeviceRequest::Mode;

TEST(DeviceRequest, NamesAMode) {
  EXPECT_EQ(parseDeviceRequest("")->mode, Auto);
  EXPECT_EQ(parseDeviceRequest("auto")->mode, Auto);
  EXPECT_EQ(parseDeviceRequest("real")->mode, Real);
  EXPECT_EQ(parseDeviceRequest("virtual")->mode, Virtual);
}

TEST(DeviceRequest, KeepsTheOrderAndRepeatsOfAList) {
  EXPECT_THAT(parseDeviceRequest("virtual:sm_120, sm_80,80,sm_90a")->sms,
              ElementsAre(120, 80, 80, 90));
}

TEST(DeviceRequest, RefusesBadValuesAndQuotesThem) {
  for (const char *text :
       {"gpu", "Virtual", "virtual:", "virtual:sm_80,", "virtual:,sm_80", "virtual:sm_81",
        "virtual:sm_", "real:sm_80", "virtual:sm_99999999999"}) {
    const auto request = parseDeviceRequest(text);
    ASSERT_FALSE(request) << text;
    EXPECT_THAT(request.error().message, HasSubstr(std::string("OPENCUDA_DEVICES=") + text));
  }
}

TEST(LogTopics, AreAList) {
  EXPECT_FALSE(parseLogTopics("")->select);
  EXPECT_FALSE(parseLogTopics("select")->launch);
  EXPECT_TRUE(parseLogTopics("launch,select")->select);
  EXPECT_TRUE(parseLogTopics("launch,select")->launch);
  EXPECT_FALSE(parseLogTopics("selection"));
}

Image cubin(unsigned sm) { return {.kind = Kind::Cubin, .arch = {sm}}; }
Image ptx(unsigned sm) { return {.kind = Kind::Ptx, .arch = {sm}}; }
unsigned fitting(const std::vector<std::vector<Image>> &all) { return fittingCapability(all); }

TEST(FittingCapability, IsTheNewestThatTheProgramWasBuiltFor) {
  EXPECT_EQ(fitting({{cubin(80), ptx(80), cubin(120), ptx(120)}}), 120);
  EXPECT_EQ(fitting({{ptx(75)}}), 75);
}

TEST(FittingCapability, ServesEveryObjectFile) {
  EXPECT_EQ(fitting({{cubin(80), cubin(90)}, {cubin(86)}}), 86);
  EXPECT_EQ(fitting({{cubin(80), ptx(80)}, {cubin(90)}}), 90);
}

TEST(FittingCapability, IsSm90WhereTheImagesLeaveItOpen) {
  EXPECT_EQ(fitting({}), 90);
  EXPECT_EQ(fitting({{ptx(52)}}), 90);
}

} // namespace
} // namespace opencuda::loader
