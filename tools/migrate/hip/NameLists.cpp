// Every name on HIP's side is in the headers of HIP 5.2, or of ROCm 6.3 where a caveat says so.
#include "tools/migrate/hip/Names.h"

namespace opencuda::migrate::hip {
namespace {

using llvm::StringRef;

constexpr StringRef isAmdVersion =
    "is the version of AMD's architecture there (9 for gfx90a), not a compute capability";
constexpr StringRef isApproximate = "is an approximation, whose last bits differ on AMD's GPUs";
constexpr StringRef loadsAmdCode =
    "takes a code object from `hipcc --genco` on AMD's GPUs, not PTX, a cubin or a fat binary";
constexpr StringRef mayBeZero = "may be 0 before ROCm 6, where hip_compat.h has to supply it";

constexpr NameGroup runtime[] = {
    {"cudaError", "hipError", R"(
      AlreadyAcquired AlreadyMapped ArrayIsMapped Assert CapturedEvent ContextIsDestroyed
      CooperativeLaunchTooLarge FileNotFound GraphExecUpdateFailure HostMemoryAlreadyRegistered
      HostMemoryNotRegistered IllegalAddress IllegalState InitializationError InsufficientDriver
      InvalidConfiguration InvalidDevice InvalidDeviceFunction InvalidDevicePointer
      InvalidMemcpyDirection InvalidPitchValue InvalidResourceHandle InvalidSource InvalidSymbol
      InvalidValue LaunchFailure LaunchOutOfResources MapBufferObjectFailed MemoryAllocation
      MissingConfiguration NoDevice NotMapped NotMappedAsArray NotMappedAsPointer NotReady
      NotSupported OperatingSystem PeerAccessAlreadyEnabled PeerAccessNotEnabled
      PeerAccessUnsupported PriorLaunchFailure ProfilerAlreadyStarted ProfilerAlreadyStopped
      ProfilerDisabled ProfilerNotInitialized SetOnActiveProcess SharedObjectInitFailed
      SharedObjectSymbolNotFound StreamCaptureImplicit StreamCaptureInvalidated
      StreamCaptureIsolation StreamCaptureMerge StreamCaptureUnjoined StreamCaptureUnmatched
      StreamCaptureUnsupported StreamCaptureWrongThread Unknown UnsupportedLimit _t)"},
    {"cudaDevice", "hipDevice", R"(
      CanAccessPeer DisablePeerAccess EnablePeerAccess GetAttribute GetByPCIBusId GetCacheConfig
      GetDefaultMemPool GetLimit GetMemPool GetP2PAttribute GetPCIBusId GetSharedMemConfig
      GetStreamPriorityRange LmemResizeToMax MapHost P2PAttr Reset ScheduleAuto
      ScheduleBlockingSync ScheduleMask ScheduleSpin ScheduleYield SetCacheConfig SetMemPool
      SetSharedMemConfig Synchronize)"},
    {"cudaStream", "hipStream", R"(
      AddCallback AddCaptureDependencies AttachMemAsync BeginCapture Callback_t CaptureMode
      CaptureModeGlobal CaptureModeRelaxed CaptureModeThreadLocal CaptureStatus
      CaptureStatusActive CaptureStatusInvalidated CaptureStatusNone Create CreateWithFlags
      CreateWithPriority Default Destroy EndCapture GetCaptureInfo GetFlags GetPriority
      IsCapturing NonBlocking PerThread Query SetCaptureDependencies Synchronize
      UpdateCaptureDependencies UpdateCaptureDependenciesFlags WaitEvent _t)"},
    {"cudaEvent", "hipEvent", R"(
      BlockingSync Create CreateWithFlags Default Destroy DisableTiming ElapsedTime Interprocess
      Query Record Synchronize _t)"},
    {"cudaFunc", "hipFunc", R"(
      Attribute AttributeMax AttributeMaxDynamicSharedMemorySize
      AttributePreferredSharedMemoryCarveout Attributes CachePreferEqual CachePreferL1
      CachePreferNone CachePreferShared GetAttributes SetAttribute SetCacheConfig
      SetSharedMemConfig)"},
    {"cudaOccupancy", "hipOccupancy", R"(
      Default MaxActiveBlocksPerMultiprocessor MaxActiveBlocksPerMultiprocessorWithFlags
      MaxPotentialBlockSize MaxPotentialBlockSizeWithFlags)"},
    {"cudaMalloc", "hipMalloc", R"(
      3D 3DArray Array Async FromPoolAsync Managed MipmappedArray Pitch)"},
    {"cudaMemcpy", "hipMemcpy", R"(
      2D 2DAsync 2DFromArray 2DFromArrayAsync 2DToArray 2DToArrayAsync 3D 3DAsync 3DParms Async
      Default DeviceToDevice DeviceToHost FromArray FromSymbol FromSymbolAsync HostToDevice
      HostToHost Kind Peer PeerAsync ToArray ToSymbol ToSymbolAsync)"},
    {"cudaMemset", "hipMemset", "2D 2DAsync 3D 3DAsync Async Params"},
    {"cudaMemPool", "hipMemPool", R"(
      Attr AttrReleaseThreshold AttrReservedMemCurrent AttrReservedMemHigh AttrUsedMemCurrent
      AttrUsedMemHigh Create Destroy ExportPointer ExportToShareableHandle GetAccess
      GetAttribute ImportFromShareableHandle ImportPointer Props PtrExportData
      ReuseAllowInternalDependencies ReuseAllowOpportunistic ReuseFollowEventDependencies
      SetAccess SetAttribute TrimTo _t)"},
    {"cudaMem", "hipMem", R"(
      AccessDesc AccessFlags AccessFlagsProtNone AccessFlagsProtRead AccessFlagsProtReadWrite
      Advise AdviseSetAccessedBy AdviseSetPreferredLocation AdviseSetReadMostly
      AdviseUnsetAccessedBy AdviseUnsetPreferredLocation AdviseUnsetReadMostly
      AllocationHandleType AllocationType AllocationTypeInvalid AllocationTypeMax
      AllocationTypePinned AttachGlobal AttachHost AttachSingle GetInfo HandleTypeNone
      HandleTypePosixFileDescriptor HandleTypeWin32 HandleTypeWin32Kmt Location LocationType
      LocationTypeDevice LocationTypeInvalid PrefetchAsync RangeAttribute
      RangeAttributeAccessedBy RangeAttributeLastPrefetchLocation
      RangeAttributePreferredLocation RangeAttributeReadMostly RangeGetAttribute
      RangeGetAttributes)"},
    {"cudaHost", "hipHost", R"(
      Fn_t GetDevicePointer GetFlags NodeParams Register RegisterDefault RegisterIoMemory
      RegisterMapped RegisterPortable Unregister)"},
    {"cudaIpc", "hipIpc", R"(
      CloseMemHandle EventHandle_t GetEventHandle GetMemHandle MemHandle_t
      MemLazyEnablePeerAccess OpenEventHandle OpenMemHandle)"},
    {"cudaGraphExec", "hipGraphExec", R"(
      ChildGraphNodeSetParams Destroy EventRecordNodeSetEvent EventWaitNodeSetEvent
      HostNodeSetParams KernelNodeSetParams MemcpyNodeSetParams MemcpyNodeSetParams1D
      MemcpyNodeSetParamsFromSymbol MemcpyNodeSetParamsToSymbol MemsetNodeSetParams UpdateError
      UpdateErrorFunctionChanged UpdateErrorNodeTypeChanged UpdateErrorNotSupported
      UpdateErrorParametersChanged UpdateErrorTopologyChanged
      UpdateErrorUnsupportedFunctionChange UpdateResult UpdateSuccess _t)"},
    {"cudaGraphNode", "hipGraphNode", R"(
      FindInClone GetDependencies GetDependentNodes GetType Type TypeCount TypeEmpty
      TypeEventRecord TypeGraph TypeHost TypeKernel TypeMemcpy TypeMemset TypeWaitEvent _t)"},
    {"cudaGraph", "hipGraph", R"(
      AddChildGraphNode AddDependencies AddEmptyNode AddEventRecordNode AddEventWaitNode
      AddHostNode AddKernelNode AddMemcpyNode AddMemcpyNode1D AddMemcpyNodeFromSymbol
      AddMemcpyNodeToSymbol AddMemsetNode ChildGraphNodeGetGraph Clone Create Destroy
      DestroyNode EventRecordNodeGetEvent EventRecordNodeSetEvent EventWaitNodeGetEvent
      EventWaitNodeSetEvent GetEdges GetNodes GetRootNodes HostNodeGetParams HostNodeSetParams
      InstantiateFlagAutoFreeOnLaunch InstantiateFlags InstantiateWithFlags KernelNodeGetParams
      KernelNodeSetParams Launch MemcpyNodeGetParams MemcpyNodeSetParams MemcpyNodeSetParams1D
      MemcpyNodeSetParamsFromSymbol MemcpyNodeSetParamsToSymbol MemsetNodeGetParams
      MemsetNodeSetParams RemoveDependencies _t)"},
    {"cudaCreate", "hipCreate", "ChannelDesc ChannelDescHalf SurfaceObject TextureObject"},
    {"cudaGet", "hipGet", R"(
      ChannelDesc Device DeviceCount DeviceFlags DeviceProperties ErrorName ErrorString
      LastError MipmappedArrayLevel SymbolAddress SymbolSize TextureObjectResourceDesc
      TextureObjectResourceViewDesc TextureObjectTextureDesc)"},
    {"cuda", "hip", R"(
      AccessPolicyWindow AccessProperty AccessPropertyNormal AccessPropertyPersisting
      AccessPropertyStreaming AddressModeBorder AddressModeClamp AddressModeMirror
      AddressModeWrap Array ArrayCubemap ArrayDefault ArrayLayered ArraySurfaceLoadStore
      ArrayTextureGather Array_const_t Array_t BoundaryModeClamp BoundaryModeTrap
      BoundaryModeZero ChannelFormatDesc ChannelFormatKind ChannelFormatKindFloat
      ChannelFormatKindNone ChannelFormatKindSigned ChannelFormatKindUnsigned ChooseDevice
      ComputeMode ComputeModeDefault ComputeModeExclusive ComputeModeExclusiveProcess
      ComputeModeProhibited CpuDeviceId DestroySurfaceObject DestroyTextureObject
      DevP2PAttrAccessSupported DevP2PAttrNativeAtomicSupported DevP2PAttrPerformanceRank
      DriverGetVersion Extent FilterModeLinear FilterModePoint Free FreeArray FreeAsync
      FreeMipmappedArray Function_t InvalidDeviceId Memcpy Memset KernelNodeParams
      LaunchCooperativeKernel LaunchKernel LimitMallocHeapSize LimitPrintfFifoSize Malloc
      MipmappedArray MipmappedArray_const_t MipmappedArray_t PeekAtLastError PitchedPtr
      PointerGetAttributes Pos ReadModeElementType ReadModeNormalizedFloat ResourceDesc
      ResourceType ResourceTypeArray ResourceTypeLinear ResourceTypeMipmappedArray
      ResourceTypePitch2D ResourceViewDesc ResourceViewFormat RuntimeGetVersion SetDevice
      SetDeviceFlags SharedMemBankSizeDefault SharedMemBankSizeEightByte
      SharedMemBankSizeFourByte SharedMemConfig Success SurfaceBoundaryMode SurfaceObject_t
      TextureAddressMode TextureDesc TextureFilterMode TextureObject_t TextureReadMode
      TextureType1D TextureType1DLayered TextureType2D TextureType2DLayered TextureType3D
      TextureTypeCubemap TextureTypeCubemapLayered ThreadExchangeStreamCaptureMode)"},
    {"cudaDevAttr", "hipDeviceAttribute", R"(
      AsyncEngineCount CanMapHostMemory CanUseHostPointerForRegisteredMem ClockRate
      ComputeCapabilityMinor ComputeMode ComputePreemptionSupported ConcurrentKernels
      ConcurrentManagedAccess CooperativeLaunch DirectManagedMemAccessFromHost EccEnabled
      GlobalL1CacheSupported GlobalMemoryBusWidth=MemoryBusWidth GpuOverlap=DeviceOverlap
      HostNativeAtomicSupported Integrated IsMultiGpuBoard KernelExecTimeout L2CacheSize
      LocalL1CacheSupported ManagedMemory MaxBlockDimX MaxBlockDimY MaxBlockDimZ
      MaxBlocksPerMultiprocessor=MaxBlocksPerMultiProcessor MaxGridDimX MaxGridDimY MaxGridDimZ
      MaxPersistingL2CacheSize=PersistingL2CacheMaxSize MaxPitch MaxRegistersPerBlock
      MaxRegistersPerMultiprocessor MaxSharedMemoryPerBlock
      MaxSharedMemoryPerBlockOptin=SharedMemPerBlockOptin MaxSharedMemoryPerMultiprocessor
      MaxTexture1DLinearWidth=MaxTexture1DLinear MaxTexture1DWidth MaxTexture2DHeight
      MaxTexture2DWidth MaxTexture3DDepth MaxTexture3DHeight MaxTexture3DWidth
      MaxThreadsPerBlock MaxThreadsPerMultiProcessor MemoryClockRate MemoryPoolsSupported
      MultiGpuBoardGroupID MultiProcessorCount=MultiprocessorCount PageableMemoryAccess
      PageableMemoryAccessUsesHostPageTables PciBusId PciDeviceId PciDomainId=PciDomainID
      ReservedSharedMemoryPerBlock=ReservedSharedMemPerBlock SingleToDoublePrecisionPerfRatio
      StreamPrioritiesSupported SurfaceAlignment TccDriver TextureAlignment
      TexturePitchAlignment TotalConstantMemory UnifiedAddressing)"},
    {"cuda", "hip", R"(
      ArrayGetInfo DeviceGetGraphMemAttribute DeviceGraphMemTrim DeviceSetGraphMemAttribute
      DeviceSetLimit ErrorInvalidChannelDescriptor ErrorInvalidTexture GetFuncBySymbol
      GraphAddMemAllocNode GraphAddMemFreeNode GraphDebugDotFlags
      GraphDebugDotFlagsEventNodeParams GraphDebugDotFlagsHandles
      GraphDebugDotFlagsHostNodeParams GraphDebugDotFlagsKernelNodeAttributes
      GraphDebugDotFlagsKernelNodeParams GraphDebugDotFlagsMemcpyNodeParams
      GraphDebugDotFlagsMemsetNodeParams GraphDebugDotFlagsVerbose GraphDebugDotPrint
      GraphExecGetFlags GraphInstantiateError GraphInstantiateFlagDeviceLaunch
      GraphInstantiateFlagUpload GraphInstantiateFlagUseNodePriority
      GraphInstantiateInvalidStructure GraphInstantiateMultipleDevicesNotSupported
      GraphInstantiateNodeOperationNotSupported GraphInstantiateParams GraphInstantiateResult
      GraphInstantiateSuccess GraphInstantiateWithParams GraphMemAllocNodeGetParams
      GraphMemAttrReservedMemCurrent GraphMemAttrReservedMemHigh GraphMemAttrUsedMemCurrent
      GraphMemAttrUsedMemHigh GraphMemAttributeType GraphMemFreeNodeGetParams
      GraphNodeGetEnabled GraphNodeSetEnabled GraphNodeTypeMemAlloc GraphNodeTypeMemFree
      GraphUpload HostRegisterReadOnly LaunchHostFunc LimitStackSize MemAllocNodeParams
      Memcpy2DArrayToArray MemoryTypeManaged MemoryTypeUnregistered
      OccupancyDisableCachingOverride OccupancyMaxPotentialBlockSizeVariableSMem
      OccupancyMaxPotentialBlockSizeVariableSMemWithFlags SetValidDevices StreamGetDevice
      StreamLegacy)",
     needsRocm6},
    {"cudaMemory", "hipMemory", "Advise Type TypeDevice TypeHost"},
    {"cudaHostAlloc", "hipHostMalloc", "Default Mapped Portable WriteCombined"},
    {"cudaDevAttr", "hipDeviceAttribute", "WarpSize"},
    {"cudaDevAttr", "hipDeviceAttribute", "ComputeCapabilityMajor", isAmdVersion},
    {"cuda", "hip", R"(
      DeviceProp=DeviceProp_t DeviceAttr=DeviceAttribute_t Limit=Limit_t FuncCache=FuncCache_t
      PointerAttributes=PointerAttribute_t MallocHost=HostMalloc FreeHost=HostFree
      GraphInstantiate DevP2PAttrCudaArrayAccessSupported=DevP2PAttrHipArrayAccessSupported)"},
    {"cudaError", "hipError", R"(
      CudartUnloading=Deinitialized DeviceUninitialized=InvalidContext
      DeviceAlreadyInUse=ContextAlreadyInUse ECCUncorrectable=ECCNotCorrectable
      InvalidKernelImage=InvalidImage InvalidPtx=InvalidKernelFile LaunchTimeout=LaunchTimeOut
      NoKernelImageForDevice=NoBinaryForGpu SymbolNotFound=NotFound
      UnmapBufferObjectFailed=UnmapFailed)"},
    {"make_cuda", "make_hip", "Extent PitchedPtr Pos"},
    {"make_cu", "make_hip", "Complex DoubleComplex FloatComplex"},
    {"cu", "hip", R"(
      Complex DoubleComplex FloatComplex Cabs Cabsf Cadd Caddf Cdiv Cdivf Cfma Cfmaf Cimag
      Cimagf Cmul Cmulf Conj Conjf Creal Crealf Csub Csubf ComplexDoubleToFloat
      ComplexFloatToDouble)"},
    {"cuda", "hip", "DataType"},
    {"CUDA_", "HIP_", "R_16F R_32F R_64F C_16F C_32F C_64F"},
    {"__nv_", "__hip_", "bfloat16 bfloat162", needsRocm6},
};

constexpr NameGroup others[] = {
    {"cuda", "hip", R"(
      Error=Error_t HostAlloc=HostMalloc DataType_t=DataType
      DeviceBlockingSync=DeviceScheduleBlockingSync ThreadSynchronize=DeviceSynchronize
      ThreadExit=DeviceReset)"},
    {"cuda", "", R"(
      EventWaitDefault=0 PeerAccessDefault=0 SharedmemCarveoutDefault=-1
      SharedmemCarveoutMaxL1=0 SharedmemCarveoutMaxShared=100)"},
    {"cuda", "hip_compat::", "MemLocationTypeHost=hostLocation"},
    {"cudaProfiler", "hip_compat::", "Start=startProfiler Stop=stopProfiler",
     "does nothing on AMD's GPUs, whose profiler is controlled through roctracer"},
    {"cudaDeviceProp::", "", R"(
      name totalGlobalMem sharedMemPerBlock regsPerBlock warpSize maxThreadsPerBlock
      maxThreadsDim maxGridSize clockRate memoryClockRate memoryBusWidth totalConstMem minor
      multiProcessorCount l2CacheSize maxThreadsPerMultiProcessor computeMode concurrentKernels
      pciDomainID pciBusID pciDeviceID isMultiGpuBoard canMapHostMemory integrated
      cooperativeLaunch maxTexture1D maxTexture2D maxTexture3D memPitch textureAlignment
      texturePitchAlignment ECCEnabled kernelExecTimeoutEnabled tccDriver managedMemory
      directManagedMemAccessFromHost concurrentManagedAccess pageableMemoryAccess
      pageableMemoryAccessUsesHostPageTables
      sharedMemPerMultiprocessor=maxSharedMemoryPerMultiProcessor)"},
    {"cudaDeviceProp::", "", "major", isAmdVersion},
    {"cudaDeviceProp::", "", suppliedProperties, mayBeZero},
    {"cudaDeviceProp::", "", R"(
      uuid luid luidDeviceNodeMask maxTexture1DMipmap maxTexture2DMipmap maxTexture2DLinear
      maxTexture2DGather maxTexture3DAlt maxTextureCubemap maxTexture1DLayered
      maxTexture2DLayered maxTextureCubemapLayered maxSurface1D maxSurface2D maxSurface3D
      maxSurface1DLayered maxSurface2DLayered maxSurfaceCubemap maxSurfaceCubemapLayered
      multiGpuBoardGroupID hostNativeAtomicSupported canUseHostPointerForRegisteredMem
      accessPolicyMaxWindowSize hostRegisterSupported ipcEventSupported clusterLaunch
      memoryPoolSupportedHandleTypes)",
     needsRocm6},
    {"cudaPointerAttributes::", "", "device devicePointer hostPointer"},
    {"cudaPointerAttributes::", "", "type", needsRocm6},
    {"cudaFuncAttributes::", "", R"(
      binaryVersion cacheModeCA constSizeBytes localSizeBytes maxDynamicSharedSizeBytes
      maxThreadsPerBlock numRegs preferredShmemCarveout ptxVersion sharedSizeBytes)"},
    {"cudaTextureDesc::", "", R"(
      addressMode filterMode readMode sRGB borderColor normalizedCoords maxAnisotropy
      mipmapFilterMode mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp)"},
    {"cudaMemPoolProps::", "", "allocType handleTypes location win32SecurityAttributes"},

    // The language, and macros.
    {"", "", R"(
      __global__ __device__ __host__ __shared__ __constant__ __managed__ __forceinline__
      __noinline__ __align__ __launch_bounds__ __restrict__ __inline__ dim3 __NVCC__
      __builtin_align__=__align__ __CUDACC__=__HIPCC__ __CUDA_ARCH__=__HIP_DEVICE_COMPILE__
      __DRIVER_TYPES_H__=HIP_INCLUDE_HIP_DRIVER_TYPES_H
      __CUDA_RUNTIME_H__=HIP_INCLUDE_HIP_HIP_RUNTIME_H
      __CUDA_RUNTIME_API_H__=HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
      __cuda_cuda_h__=HIP_INCLUDE_HIP_HIP_RUNTIME_API_H warpSize=warp32::size
      double4_16a=double4 double4_32a=double4 make_double4_16a=make_double4
      make_double4_32a=make_double4)"},
    {"", "", "CUBLAS_API_H_=HIPBLAS_H _CUFFT_H_=HIPFFT_H_ CURAND_H_=HIPRAND_H_"},
    {"", "", "CUSPARSEAPI=_HIPSPARSE_H_"},
    {"", "MIGRATED_CUDA_", "CUDART_VERSION=VERSION CUDA_VERSION=VERSION",
     "has no meaning in HIP, so it keeps the value that it was read with"},
    {"CUDART_", "", R"(
      PI=M_PI PI_F=((float)M_PI) PIO2=M_PI_2 PIO2_F=((float)M_PI_2) SQRT_TWO=M_SQRT2
      SQRT_TWO_F=((float)M_SQRT2) LN2=M_LN2 LN2_F=((float)M_LN2) L2E=M_LOG2E
      L2E_F=((float)M_LOG2E) INF=HUGE_VAL INF_F=INFINITY NAN=((double)NAN) NAN_F=NAN)"},

    // Device code, beside the math functions and conversions that all targets know.
    {"", "", R"(
      __syncthreads __syncthreads_and __syncthreads_count __syncthreads_or __threadfence
      __threadfence_block __threadfence_system __brev __brevll __byte_perm __dadd_rn __ddiv_rn
      __dmul_rn __drcp_rn __dsub_rn __double2hiint __double2loint __hiloint2double __fadd_rn
      __fdiv_rn __fmul_rn __frcp_rn __fsub_rn __ffs __ffsll __funnelshift_l __funnelshift_lc
      __funnelshift_r __funnelshift_rc __ldg __mul24 __umul24 __sad __usad __saturatef
      __tanhf=tanhf abs labs llabs min max assert printf malloc free memcpy memset clock clock64
      fdividef fpclassify isgreater isgreaterequal isless islessequal islessgreater isnormal
      isunordered cyl_bessel_i0 cyl_bessel_i0f cyl_bessel_i1 cyl_bessel_i1f erfcinv erfcinvf
      erfcx erfcxf erfinv erfinvf j0 j0f j1 j1f jn jnf y0 y0f y1 y1f yn ynf llrint llrintf
      llround llroundf lrint lrintf lround lroundf nan nanf norm normf norm3d norm3df norm4d
      norm4df normcdf normcdff normcdfinv normcdfinvf rcbrt rcbrtf rhypot rhypotf rnorm rnormf
      rnorm3d rnorm3df rnorm4d rnorm4df scalbln scalblnf sincos sincosf sincospi sincospif)"},
    {"__", "__", "cosf exp10f expf fdividef log10f log2f logf powf sincosf sinf tanf",
     isApproximate},
    {"atomic", "atomic", R"(
      Add And CAS Dec Exch Inc Max Min Or Sub Xor Add_system And_system CAS_system Exch_system
      Max_system Min_system Or_system Sub_system Xor_system Add_block=Add And_block=And
      CAS_block=CAS Dec_block=Dec Exch_block=Exch Inc_block=Inc Max_block=Max Min_block=Min
      Or_block=Or Sub_block=Sub Xor_block=Xor)"},
    {"atomic", "hip_compat::atomic", "Inc_system=IncSystem Dec_system=DecSystem"},
    {"", "hip_compat::", R"(
      umin umax llmin llmax ullmin ullmax __trap=trap __nanosleep=nanosleep __dp4a=dp4a
      __ldca=load __ldcs=load __ldlu=load __ldcg=loadFresh __ldcv=loadFresh __stwb=store
      __stcs=store __stcg=store __stwt=store)"},
    {"tex", "tex", R"(
      1D 1DGrad 1DLayered 1DLayeredGrad 1DLayeredLod 1DLod 1Dfetch 2D 2DGrad 2DLayered
      2DLayeredGrad 2DLayeredLod 2DLod 2Dgather 3D 3DGrad 3DLod Cubemap CubemapGrad
      CubemapLayered CubemapLayeredGrad CubemapLayeredLod CubemapLod)"},
    {"surf", "surf", R"(
      1Dread 1Dwrite 2Dread 2Dwrite 3Dread 3Dwrite 1DLayeredread 1DLayeredwrite 2DLayeredread
      2DLayeredwrite Cubemapread Cubemapwrite CubemapLayeredread CubemapLayeredwrite)"},
    {"__", "warp32::", R"(
      shfl_sync=shfl shfl_up_sync=shflUp shfl_down_sync=shflDown shfl_xor_sync=shflXor
      ballot_sync=ballot any_sync=any all_sync=all uni_sync=uniform activemask=activeMask
      syncwarp=sync match_any_sync=matchAny match_all_sync=matchAll reduce_add_sync=reduceAdd
      reduce_min_sync=reduceMin reduce_max_sync=reduceMax reduce_and_sync=reduceAnd
      reduce_or_sync=reduceOr reduce_xor_sync=reduceXor)"},

    // Half precision.
    {"", "", R"(
      half half2 __half __half2 __half_raw __half2_raw __float22half2_rn __float2half
      __float2half_rn __float2half2_rn __floats2half2_rn __half22float2 __half2float
      __half2half2 __half_as_short __half_as_ushort __short_as_half __ushort_as_half
      __halves2half2 __high2float __high2half __high2half2 __highs2half2 __low2float __low2half
      __low2half2 __lowhigh2highlow __lows2half2 __int2half_rn __uint2half_rn __short2half_rn
      __ushort2half_rn __ll2half_rn __ull2half_rn __half2int_rz __half2uint_rz __half2short_rz
      __half2ushort_rz __half2ll_rz __half2ull_rz __double2half=__half h2ceil h2cos h2exp
      h2exp10 h2exp2 h2floor h2log h2log10 h2log2 h2rcp h2rint h2rsqrt h2sin h2sqrt h2trunc
      hceil hcos hexp hexp10 hexp2 hfloor hlog hlog10 hlog2 hrcp hrint hrsqrt hsin hsqrt htrunc)"},
    {"__h", "__h", R"(
      2div abs abs2 add2 add2_sat add_sat beq2 bequ2 bge2 bgeu2 bgt2 bgtu2 ble2 bleu2 blt2 bltu2
      bne2 bneu2 div eq eq2 equ equ2 fma fma2 fma2_sat fma_sat ge ge2 geu geu2 gt gt2 gtu gtu2
      isinf isnan isnan2 le le2 leu leu2 lt lt2 ltu ltu2 mul mul2 mul2_sat mul_sat ne ne2 neg
      neg2 neu neu2 sub sub2 sub2_sat sub_sat add_rn=add sub_rn=sub mul_rn=mul add2_rn=add2
      sub2_rn=sub2 mul2_rn=mul2)"},
    {"__", "__", "float2half_rd float2half_ru float2half_rz", mayRoundToNearest},
    {"__half2int_", "__half2int_", "rn rd ru", "may round towards zero with AMD's headers"},
    {"__", "__", R"(
      hmax hmax_nan hmin hmin_nan bfloat1622float2 bfloat162bfloat162 bfloat162float
      bfloat16_as_short bfloat16_as_ushort double2bfloat16 float22bfloat162_rn float2bfloat16
      halves2bfloat162 high2bfloat16 low2bfloat16 short_as_bfloat16 ushort_as_bfloat16)",
     needsRocm6},
    {"nv_", "__hip_", "bfloat16 bfloat162", needsRocm6},

    // Cooperative groups. Their methods are in Calls.cpp.
    {"", "", "cooperative_groups"},
    {"cooperative_groups::", "cooperative_groups::", R"(
      thread_group thread_block thread_block_tile grid_group coalesced_group this_thread_block
      this_grid coalesced_threads tiled_partition sync thread_rank group_size)"},
    {"cooperative_groups::", "hip_groups::", R"(
      reduce inclusive_scan exclusive_scan plus less greater bit_and bit_or bit_xor)"},

    // The Driver API, which HIP does not keep apart.
    {"CU", "hip", R"(
      result=Error_t device=Device_t context=Ctx_t module=Module_t
      function=Function_t stream=Stream_t event=Event_t device_attribute=DeviceAttribute_t
      function_attribute=Function_attribute DA_SUCCESS=Success _STREAM_DEFAULT=StreamDefault
      _STREAM_NON_BLOCKING=StreamNonBlocking _EVENT_DEFAULT=EventDefault
      _EVENT_BLOCKING_SYNC=EventBlockingSync _EVENT_DISABLE_TIMING=EventDisableTiming
      _COMPUTEMODE_DEFAULT=ComputeModeDefault _COMPUTEMODE_PROHIBITED=ComputeModeProhibited
      _CTX_SCHED_AUTO=DeviceScheduleAuto _CTX_SCHED_BLOCKING_SYNC=DeviceScheduleBlockingSync
      _CTX_MAP_HOST=DeviceMapHost _MEM_ATTACH_GLOBAL=MemAttachGlobal)"},
    {"CU", "hip", "deviceptr=Deviceptr_t",
     "is a `void *` in HIP, so arithmetic on it needs a cast"},
    {"CU_LAUNCH_PARAM_", "HIP_LAUNCH_PARAM_", "BUFFER_POINTER BUFFER_SIZE END"},
    {"cu", "hip", R"(
      Init DriverGetVersion DeviceGet DeviceGetCount=GetDeviceCount DeviceGetName
      DeviceGetAttribute DeviceTotalMem DeviceComputeCapability DeviceCanAccessPeer
      DevicePrimaryCtxRetain DevicePrimaryCtxRelease DevicePrimaryCtxReset CtxCreate CtxDestroy
      CtxGetCurrent CtxSetCurrent CtxPushCurrent CtxPopCurrent CtxGetDevice
      CtxSynchronize=DeviceSynchronize ModuleUnload ModuleGetFunction ModuleGetGlobal
      FuncGetAttribute LaunchKernel=ModuleLaunchKernel MemAlloc=Malloc
      MemAllocManaged=MallocManaged MemAllocHost=HostMalloc MemHostAlloc=HostMalloc MemFree=Free
      MemFreeHost=HostFree MemGetInfo MemcpyHtoD MemcpyDtoH MemcpyDtoD MemcpyHtoDAsync
      MemcpyDtoHAsync MemcpyDtoDAsync MemsetD8 MemsetD16 MemsetD32
      StreamCreate=StreamCreateWithFlags StreamDestroy StreamQuery StreamSynchronize
      StreamWaitEvent EventCreate=EventCreateWithFlags EventDestroy EventElapsedTime EventQuery
      EventRecord EventSynchronize)"},
    {"cuOccupancy", "hipModuleOccupancy", "MaxActiveBlocksPerMultiprocessor MaxPotentialBlockSize"},
    {"cuModule", "hipModule", "Load LoadData LoadFatBinary=LoadData", loadsAmdCode},
    {"CU", "hip_compat::", "ctxCreateParams=ContextParameters"},
    {"cuGetError", "hip_compat::getError", "Name String"},
    {"CU_DEVICE_ATTRIBUTE_", "hipDeviceAttribute", "WARP_SIZE=WarpSize"},
    {"CU_DEVICE_ATTRIBUTE_", "hipDeviceAttribute",
     "COMPUTE_CAPABILITY_MAJOR=ComputeCapabilityMajor", isAmdVersion},
    {"CU_DEVICE_ATTRIBUTE_", "hipDeviceAttribute", R"(
      ASYNC_ENGINE_COUNT=AsyncEngineCount CAN_MAP_HOST_MEMORY=CanMapHostMemory
      CLOCK_RATE=ClockRate COMPUTE_CAPABILITY_MINOR=ComputeCapabilityMinor
      COMPUTE_MODE=ComputeMode CONCURRENT_KERNELS=ConcurrentKernels
      CONCURRENT_MANAGED_ACCESS=ConcurrentManagedAccess COOPERATIVE_LAUNCH=CooperativeLaunch
      ECC_ENABLED=EccEnabled GLOBAL_MEMORY_BUS_WIDTH=MemoryBusWidth GPU_OVERLAP=DeviceOverlap
      INTEGRATED=Integrated KERNEL_EXEC_TIMEOUT=KernelExecTimeout L2_CACHE_SIZE=L2CacheSize
      MANAGED_MEMORY=ManagedMemory MAX_BLOCKS_PER_MULTIPROCESSOR=MaxBlocksPerMultiProcessor
      MAX_BLOCK_DIM_X=MaxBlockDimX MAX_BLOCK_DIM_Y=MaxBlockDimY MAX_BLOCK_DIM_Z=MaxBlockDimZ
      MAX_GRID_DIM_X=MaxGridDimX MAX_GRID_DIM_Y=MaxGridDimY MAX_GRID_DIM_Z=MaxGridDimZ
      MAX_PERSISTING_L2_CACHE_SIZE=PersistingL2CacheMaxSize MAX_PITCH=MaxPitch
      MAX_REGISTERS_PER_BLOCK=MaxRegistersPerBlock
      MAX_REGISTERS_PER_MULTIPROCESSOR=MaxRegistersPerMultiprocessor
      MAX_SHARED_MEMORY_PER_BLOCK=MaxSharedMemoryPerBlock
      MAX_SHARED_MEMORY_PER_BLOCK_OPTIN=SharedMemPerBlockOptin
      MAX_SHARED_MEMORY_PER_MULTIPROCESSOR=MaxSharedMemoryPerMultiprocessor
      MAX_THREADS_PER_BLOCK=MaxThreadsPerBlock
      MAX_THREADS_PER_MULTIPROCESSOR=MaxThreadsPerMultiProcessor
      MEMORY_CLOCK_RATE=MemoryClockRate MULTIPROCESSOR_COUNT=MultiprocessorCount
      MULTI_GPU_BOARD_GROUP_ID=MultiGpuBoardGroupID PAGEABLE_MEMORY_ACCESS=PageableMemoryAccess
      PCI_BUS_ID=PciBusId PCI_DEVICE_ID=PciDeviceId PCI_DOMAIN_ID=PciDomainID
      RESERVED_SHARED_MEMORY_PER_BLOCK=ReservedSharedMemPerBlock
      SURFACE_ALIGNMENT=SurfaceAlignment TEXTURE_ALIGNMENT=TextureAlignment
      TEXTURE_PITCH_ALIGNMENT=TexturePitchAlignment TOTAL_CONSTANT_MEMORY=TotalConstantMemory
      UNIFIED_ADDRESSING=UnifiedAddressing)"},
    {"CUDA_ERROR_", "hipError", R"(
      ASSERT=Assert CONTEXT_ALREADY_IN_USE=ContextAlreadyInUse
      CONTEXT_IS_DESTROYED=ContextIsDestroyed
      COOPERATIVE_LAUNCH_TOO_LARGE=CooperativeLaunchTooLarge DEINITIALIZED=Deinitialized
      FILE_NOT_FOUND=FileNotFound HOST_MEMORY_ALREADY_REGISTERED=HostMemoryAlreadyRegistered
      HOST_MEMORY_NOT_REGISTERED=HostMemoryNotRegistered ILLEGAL_ADDRESS=IllegalAddress
      ILLEGAL_STATE=IllegalState INVALID_CONTEXT=InvalidContext INVALID_DEVICE=InvalidDevice
      INVALID_HANDLE=InvalidResourceHandle INVALID_IMAGE=InvalidImage
      INVALID_PTX=InvalidKernelFile INVALID_SOURCE=InvalidSource INVALID_VALUE=InvalidValue
      LAUNCH_FAILED=LaunchFailure LAUNCH_OUT_OF_RESOURCES=LaunchOutOfResources
      LAUNCH_TIMEOUT=LaunchTimeOut MAP_FAILED=MapBufferObjectFailed NOT_FOUND=NotFound
      NOT_INITIALIZED=InitializationError NOT_READY=NotReady NOT_SUPPORTED=NotSupported
      NO_BINARY_FOR_GPU=NoBinaryForGpu NO_DEVICE=NoDevice OPERATING_SYSTEM=OperatingSystem
      OUT_OF_MEMORY=MemoryAllocation PEER_ACCESS_ALREADY_ENABLED=PeerAccessAlreadyEnabled
      PEER_ACCESS_NOT_ENABLED=PeerAccessNotEnabled PEER_ACCESS_UNSUPPORTED=PeerAccessUnsupported
      UNKNOWN=Unknown UNMAP_FAILED=UnmapFailed UNSUPPORTED_LIMIT=UnsupportedLimit)"},
    {"CU_FUNC_ATTRIBUTE_", "HIP_FUNC_ATTRIBUTE_", R"(
      MAX_THREADS_PER_BLOCK SHARED_SIZE_BYTES CONST_SIZE_BYTES LOCAL_SIZE_BYTES NUM_REGS)"},
};

} // namespace

llvm::ArrayRef<NameGroup> runtimeNames() { return runtime; }
llvm::ArrayRef<NameGroup> otherNames() { return others; }

} // namespace opencuda::migrate::hip
