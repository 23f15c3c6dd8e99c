opencuda_unit_test(vgpu_ptx SOURCES ParseTest.cpp USES vgpu_ptx)
