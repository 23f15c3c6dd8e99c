opencuda_library(vgpu_check
  SOURCES
    Accesses.cpp Addresses.cpp BlockCheck.cpp CheckedHeap.cpp Checker.cpp History.cpp HostCall.cpp
    KernelCheck.cpp LaunchCheck.cpp Ordering.cpp Probes.cpp Region.cpp Regions.cpp Report.cpp
    Settings.cpp Stall.cpp Waits.cpp
    code/Body.cpp code/CheckingMachine.cpp code/DeferralPlan.cpp code/DeferringMachine.cpp
    code/Facts.cpp code/FramePlan.cpp code/LineMachine.cpp
  USES vgpu_exec)
