// The symbol that each Driver API name stands for, where the two differ.
#pragma once

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __OPENCUDA_BY_STREAM(symbol, suffix) symbol##suffix
#else
#define __OPENCUDA_BY_STREAM(symbol, suffix) symbol
#endif

#define cuArray3DCreate cuArray3DCreate_v2
#define cuArray3DGetDescriptor cuArray3DGetDescriptor_v2
#define cuArrayCreate cuArrayCreate_v2
#define cuArrayGetDescriptor cuArrayGetDescriptor_v2
#define cuCtxCreate cuCtxCreate_v4
#define cuCtxDestroy cuCtxDestroy_v2
#define cuCtxPopCurrent cuCtxPopCurrent_v2
#define cuCtxPushCurrent cuCtxPushCurrent_v2
#define cuDeviceGetUuid cuDeviceGetUuid_v2
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cuDevicePrimaryCtxReset cuDevicePrimaryCtxReset_v2
#define cuDevicePrimaryCtxSetFlags cuDevicePrimaryCtxSetFlags_v2
#define cuDeviceTotalMem cuDeviceTotalMem_v2
#define cuEventDestroy cuEventDestroy_v2
#define cuEventElapsedTime cuEventElapsedTime_v2
#define cuEventRecord __OPENCUDA_BY_STREAM(cuEventRecord, _ptsz)
#define cuEventRecordWithFlags __OPENCUDA_BY_STREAM(cuEventRecordWithFlags, _ptsz)
#define cuGetProcAddress __OPENCUDA_BY_STREAM(cuGetProcAddress_v2, _ptsz)
#define cuGraphAddDependencies cuGraphAddDependencies_v2
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphAddNode cuGraphAddNode_v2
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuGraphGetEdges cuGraphGetEdges_v2
#define cuGraphInstantiateWithParams __OPENCUDA_BY_STREAM(cuGraphInstantiateWithParams, _ptsz)
#define cuGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2
#define cuGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2
#define cuGraphLaunch __OPENCUDA_BY_STREAM(cuGraphLaunch, _ptsz)
#define cuGraphNodeGetDependencies cuGraphNodeGetDependencies_v2
#define cuGraphNodeGetDependentNodes cuGraphNodeGetDependentNodes_v2
#define cuGraphRemoveDependencies cuGraphRemoveDependencies_v2
#define cuGraphUpload __OPENCUDA_BY_STREAM(cuGraphUpload, _ptsz)
#define cuLaunchCooperativeKernel __OPENCUDA_BY_STREAM(cuLaunchCooperativeKernel, _ptsz)
#define cuLaunchHostFunc __OPENCUDA_BY_STREAM(cuLaunchHostFunc, _ptsz)
#define cuLaunchKernel __OPENCUDA_BY_STREAM(cuLaunchKernel, _ptsz)
#define cuLaunchKernelEx __OPENCUDA_BY_STREAM(cuLaunchKernelEx, _ptsz)
#define cuMemAdvise cuMemAdvise_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemAllocAsync __OPENCUDA_BY_STREAM(cuMemAllocAsync, _ptsz)
#define cuMemAllocFromPoolAsync __OPENCUDA_BY_STREAM(cuMemAllocFromPoolAsync, _ptsz)
#define cuMemAllocHost cuMemAllocHost_v2
#define cuMemAllocPitch cuMemAllocPitch_v2
#define cuMemFree cuMemFree_v2
#define cuMemFreeAsync __OPENCUDA_BY_STREAM(cuMemFreeAsync, _ptsz)
#define cuMemGetAddressRange cuMemGetAddressRange_v2
#define cuMemGetInfo cuMemGetInfo_v2
#define cuMemHostGetDevicePointer cuMemHostGetDevicePointer_v2
#define cuMemHostRegister cuMemHostRegister_v2
#define cuMemPrefetchAsync __OPENCUDA_BY_STREAM(cuMemPrefetchAsync_v2, _ptsz)
#define cuMemcpy __OPENCUDA_BY_STREAM(cuMemcpy, _ptds)
#define cuMemcpy2D __OPENCUDA_BY_STREAM(cuMemcpy2D_v2, _ptds)
#define cuMemcpy2DAsync __OPENCUDA_BY_STREAM(cuMemcpy2DAsync_v2, _ptsz)
#define cuMemcpy2DUnaligned __OPENCUDA_BY_STREAM(cuMemcpy2DUnaligned_v2, _ptds)
#define cuMemcpy3D __OPENCUDA_BY_STREAM(cuMemcpy3D_v2, _ptds)
#define cuMemcpy3DAsync __OPENCUDA_BY_STREAM(cuMemcpy3DAsync_v2, _ptsz)
#define cuMemcpy3DPeer __OPENCUDA_BY_STREAM(cuMemcpy3DPeer, _ptds)
#define cuMemcpy3DPeerAsync __OPENCUDA_BY_STREAM(cuMemcpy3DPeerAsync, _ptsz)
#define cuMemcpyAsync __OPENCUDA_BY_STREAM(cuMemcpyAsync, _ptsz)
#define cuMemcpyAtoA __OPENCUDA_BY_STREAM(cuMemcpyAtoA_v2, _ptds)
#define cuMemcpyAtoD __OPENCUDA_BY_STREAM(cuMemcpyAtoD_v2, _ptds)
#define cuMemcpyAtoH __OPENCUDA_BY_STREAM(cuMemcpyAtoH_v2, _ptds)
#define cuMemcpyAtoHAsync __OPENCUDA_BY_STREAM(cuMemcpyAtoHAsync_v2, _ptsz)
#define cuMemcpyDtoA __OPENCUDA_BY_STREAM(cuMemcpyDtoA_v2, _ptds)
#define cuMemcpyDtoD __OPENCUDA_BY_STREAM(cuMemcpyDtoD_v2, _ptds)
#define cuMemcpyDtoDAsync __OPENCUDA_BY_STREAM(cuMemcpyDtoDAsync_v2, _ptsz)
#define cuMemcpyDtoH __OPENCUDA_BY_STREAM(cuMemcpyDtoH_v2, _ptds)
#define cuMemcpyDtoHAsync __OPENCUDA_BY_STREAM(cuMemcpyDtoHAsync_v2, _ptsz)
#define cuMemcpyHtoA __OPENCUDA_BY_STREAM(cuMemcpyHtoA_v2, _ptds)
#define cuMemcpyHtoAAsync __OPENCUDA_BY_STREAM(cuMemcpyHtoAAsync_v2, _ptsz)
#define cuMemcpyHtoD __OPENCUDA_BY_STREAM(cuMemcpyHtoD_v2, _ptds)
#define cuMemcpyHtoDAsync __OPENCUDA_BY_STREAM(cuMemcpyHtoDAsync_v2, _ptsz)
#define cuMemcpyPeer __OPENCUDA_BY_STREAM(cuMemcpyPeer, _ptds)
#define cuMemcpyPeerAsync __OPENCUDA_BY_STREAM(cuMemcpyPeerAsync, _ptsz)
#define cuMemsetD2D8 __OPENCUDA_BY_STREAM(cuMemsetD2D8_v2, _ptds)
#define cuMemsetD2D8Async __OPENCUDA_BY_STREAM(cuMemsetD2D8Async, _ptsz)
#define cuMemsetD8 __OPENCUDA_BY_STREAM(cuMemsetD8_v2, _ptds)
#define cuMemsetD8Async __OPENCUDA_BY_STREAM(cuMemsetD8Async, _ptsz)
#define cuModuleGetGlobal cuModuleGetGlobal_v2
#define cuStreamAddCallback __OPENCUDA_BY_STREAM(cuStreamAddCallback, _ptsz)
#define cuStreamAttachMemAsync __OPENCUDA_BY_STREAM(cuStreamAttachMemAsync, _ptsz)
#define cuStreamBeginCapture __OPENCUDA_BY_STREAM(cuStreamBeginCapture_v2, _ptsz)
#define cuStreamBeginCaptureToGraph __OPENCUDA_BY_STREAM(cuStreamBeginCaptureToGraph, _ptsz)
#define cuStreamCopyAttributes __OPENCUDA_BY_STREAM(cuStreamCopyAttributes, _ptsz)
#define cuStreamDestroy cuStreamDestroy_v2
#define cuStreamEndCapture __OPENCUDA_BY_STREAM(cuStreamEndCapture, _ptsz)
#define cuStreamGetAttribute __OPENCUDA_BY_STREAM(cuStreamGetAttribute, _ptsz)
#define cuStreamGetCaptureInfo __OPENCUDA_BY_STREAM(cuStreamGetCaptureInfo_v3, _ptsz)
#define cuStreamGetCtx __OPENCUDA_BY_STREAM(cuStreamGetCtx, _ptsz)
#define cuStreamGetCtx_v2 __OPENCUDA_BY_STREAM(cuStreamGetCtx_v2, _ptsz)
#define cuStreamGetDevice __OPENCUDA_BY_STREAM(cuStreamGetDevice, _ptsz)
#define cuStreamGetFlags __OPENCUDA_BY_STREAM(cuStreamGetFlags, _ptsz)
#define cuStreamGetId __OPENCUDA_BY_STREAM(cuStreamGetId, _ptsz)
#define cuStreamGetPriority __OPENCUDA_BY_STREAM(cuStreamGetPriority, _ptsz)
#define cuStreamIsCapturing __OPENCUDA_BY_STREAM(cuStreamIsCapturing, _ptsz)
#define cuStreamQuery __OPENCUDA_BY_STREAM(cuStreamQuery, _ptsz)
#define cuStreamSetAttribute __OPENCUDA_BY_STREAM(cuStreamSetAttribute, _ptsz)
#define cuStreamSynchronize __OPENCUDA_BY_STREAM(cuStreamSynchronize, _ptsz)
#define cuStreamUpdateCaptureDependencies                                                          \
  __OPENCUDA_BY_STREAM(cuStreamUpdateCaptureDependencies_v2, _ptsz)
#define cuStreamWaitEvent __OPENCUDA_BY_STREAM(cuStreamWaitEvent, _ptsz)
#define cuIpcOpenMemHandle cuIpcOpenMemHandle_v2
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2
#define cuLinkCreate cuLinkCreate_v2
#define cuStreamBatchMemOp __OPENCUDA_BY_STREAM(cuStreamBatchMemOp_v2, _ptsz)
#define cuStreamWaitValue32 __OPENCUDA_BY_STREAM(cuStreamWaitValue32_v2, _ptsz)
#define cuStreamWaitValue64 __OPENCUDA_BY_STREAM(cuStreamWaitValue64_v2, _ptsz)
#define cuStreamWriteValue32 __OPENCUDA_BY_STREAM(cuStreamWriteValue32_v2, _ptsz)
#define cuStreamWriteValue64 __OPENCUDA_BY_STREAM(cuStreamWriteValue64_v2, _ptsz)
