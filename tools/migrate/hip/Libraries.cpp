// NVIDIA's libraries that ROCm has a counterpart of.
#include "tools/migrate/hip/Names.h"

namespace opencuda::migrate::hip {
namespace {

constexpr NameGroup blas[] = {
    {"cublas", "hipblas", R"(
      AtomicsMode_t Create Dasum Daxpy Dcopy Ddgmm Ddot Destroy Dgeam Dgemm DgemmBatched
      DgemmStridedBatched Dgemv Dger DiagType_t Dnrm2 Drot Dscal Dswap Dsymm Dsymv Dsyr Dsyr2
      Dsyr2k Dsyrk Dsyrkx Dtrmv Dtrsm Dtrsv FillMode_t GemmAlgo_t GetAtomicsMode GetMathMode
      GetMatrix GetMatrixAsync GetPointerMode GetStream GetVector GetVectorAsync Handle_t Hgemm
      Idamax Idamin Isamax Isamin Math_t Operation_t PointerMode_t Sasum Saxpy Scopy Sdgmm Sdot
      SetAtomicsMode SetMathMode SetMatrix SetMatrixAsync SetPointerMode SetStream SetVector
      SetVectorAsync Sgeam Sgemm SgemmBatched SgemmStridedBatched Sgemv Sger SideMode_t Snrm2
      Srot Sscal Sswap Ssymm Ssymv Ssyr Ssyr2 Ssyr2k Ssyrk Ssyrkx Status_t Strmv Strsm Strsv)"},
    {"CUBLAS", "HIPBLAS", R"(
      _ATOMICS_ALLOWED _ATOMICS_NOT_ALLOWED _DEFAULT_MATH _DIAG_NON_UNIT _DIAG_UNIT
      _FILL_MODE_FULL _FILL_MODE_LOWER _FILL_MODE_UPPER
      _MATH_DISALLOW_REDUCED_PRECISION_REDUCTION _PEDANTIC_MATH _POINTER_MODE_DEVICE _OP_C _OP_N
      _OP_T _POINTER_MODE_HOST _STATUS_SUCCESS _STATUS_NOT_INITIALIZED _STATUS_ALLOC_FAILED
      _STATUS_INVALID_VALUE _STATUS_ARCH_MISMATCH _STATUS_MAPPING_ERROR _STATUS_EXECUTION_FAILED
      _STATUS_INTERNAL_ERROR _STATUS_NOT_SUPPORTED _SIDE_LEFT _SIDE_RIGHT _TENSOR_OP_MATH
      _TF32_TENSOR_OP_MATH
      _STATUS_LICENSE_ERROR=_STATUS_UNKNOWN)"},
};

constexpr NameGroup fft[] = {
    {"cufft", "hipfft", R"(
      Complex Create Destroy DoubleComplex DoubleReal Estimate1d Estimate2d Estimate3d
      EstimateMany ExecC2C ExecC2R ExecD2Z ExecR2C ExecZ2D ExecZ2Z GetSize GetSize1d GetSize2d
      GetSize3d GetSizeMany Handle MakePlan1d MakePlan2d MakePlan3d MakePlanMany Plan1d Plan2d
      Plan3d PlanMany Real Result Result_t SetAutoAllocation SetStream SetWorkArea Type Type_t)"},
    {"CUFFT", "HIPFFT", R"(
      _ALLOC_FAILED _C2C _C2R _D2Z _EXEC_FAILED _FORWARD _INVERSE=_BACKWARD _INTERNAL_ERROR
      _INVALID_DEVICE _INVALID_PLAN _INVALID_SIZE _INVALID_TYPE _INVALID_VALUE _NOT_IMPLEMENTED
      _NOT_SUPPORTED _NO_WORKSPACE _R2C _SETUP_FAILED _SUCCESS _UNALIGNED_DATA _Z2D _Z2Z)"},
};

constexpr NameGroup generators[] = {
    {"curand", "hiprand", R"(
      4 CreateGenerator CreateGeneratorHost CreatePoissonDistribution DestroyDistribution
      DestroyGenerator Generate GenerateLogNormal GenerateLogNormalDouble GenerateNormal
      GenerateNormalDouble GeneratePoisson GenerateSeeds GenerateUniform GenerateUniformDouble
      Generator_t RngType RngType_t SetGeneratorOffset SetPseudoRandomGeneratorSeed
      SetQuasiRandomGeneratorDimensions SetStream State StateMRG32k3a StateMRG32k3a_t
      StatePhilox4_32_10 StatePhilox4_32_10_t StateXORWOW StateXORWOW_t State_t Status Status_t
      _init _log_normal _log_normal2 _log_normal2_double _log_normal4 _log_normal4_double
      _log_normal_double _normal _normal2 _normal2_double _normal4 _normal4_double
      _normal_double _poisson _poisson4 _uniform _uniform2_double _uniform4 _uniform4_double
      _uniform_double)"},
    {"CURAND", "HIPRAND", R"(
      _RNG_PSEUDO_DEFAULT _RNG_PSEUDO_MRG32K3A _RNG_PSEUDO_MT19937 _RNG_PSEUDO_PHILOX4_32_10
      _RNG_PSEUDO_XORWOW _RNG_QUASI_DEFAULT _RNG_TEST _STATUS_ALLOCATION_FAILED
      _STATUS_ARCH_MISMATCH _STATUS_DOUBLE_PRECISION_REQUIRED _STATUS_INITIALIZATION_FAILED
      _STATUS_INTERNAL_ERROR _STATUS_LAUNCH_FAILURE _STATUS_LENGTH_NOT_MULTIPLE
      _STATUS_NOT_INITIALIZED _STATUS_OUT_OF_RANGE _STATUS_PREEXISTING_FAILURE _STATUS_SUCCESS
      _STATUS_TYPE_ERROR _STATUS_VERSION_MISMATCH)"},
};

constexpr NameGroup sparse[] = {
    {"cusparse", "hipsparse", R"(
      Action_t Axpby CooGet CooSetPointers Create CreateCoo CreateCsc CreateCsr CreateDnMat
      CreateDnVec CreateIdentityPermutation CreateMatDescr CscSetPointers CsrGet CsrSetPointers
      Destroy DestroyDnMat DestroyDnVec DestroyMatDescr DestroySpMat DiagType_t Direction_t
      DnMatDescr_t DnMatGet DnMatGetValues DnMatSetValues DnVecDescr_t DnVecGet DnVecGetValues
      DnVecSetValues FillMode_t Format_t Gather GetMatDiagType GetMatFillMode GetMatIndexBase
      GetMatType GetPointerMode GetStream Handle_t IndexBase_t IndexType_t MatDescr_t
      MatrixType_t Operation_t Order_t PointerMode_t Scatter SetMatDiagType SetMatFillMode
      SetMatIndexBase SetMatType SetPointerMode SetStream SpMM SpMMAlg_t SpMM_bufferSize
      SpMM_preprocess SpMV SpMVAlg_t SpMV_bufferSize SpMV_preprocess SpMatAttribute_t
      SpMatDescr_t SpMatGetAttribute SpMatGetFormat SpMatGetIndexBase SpMatGetSize
      SpMatGetValues SpMatSetAttribute SpMatSetValues Status_t)"},
    {"CUSPARSE", "HIPSPARSE", R"(
      _ACTION_NUMERIC _ACTION_SYMBOLIC _DIAG_TYPE_NON_UNIT _DIAG_TYPE_UNIT _DIRECTION_COLUMN
      _DIRECTION_ROW _FILL_MODE_LOWER _FILL_MODE_UPPER _FORMAT_COO _FORMAT_CSC _FORMAT_CSR
      _INDEX_16U _INDEX_32I _INDEX_64I _INDEX_BASE_ONE _INDEX_BASE_ZERO _MATRIX_TYPE_GENERAL
      _MATRIX_TYPE_HERMITIAN _MATRIX_TYPE_SYMMETRIC _MATRIX_TYPE_TRIANGULAR
      _OPERATION_CONJUGATE_TRANSPOSE _OPERATION_NON_TRANSPOSE _OPERATION_TRANSPOSE _ORDER_ROW
      _POINTER_MODE_DEVICE _POINTER_MODE_HOST _SPMAT_DIAG_TYPE _SPMAT_FILL_MODE
      _SPMM_ALG_DEFAULT _SPMM_COO_ALG1 _SPMM_COO_ALG2 _SPMM_COO_ALG3 _SPMM_COO_ALG4
      _SPMM_CSR_ALG1 _SPMM_CSR_ALG2 _SPMM_CSR_ALG3 _SPMV_ALG_DEFAULT _SPMV_COO_ALG1
      _SPMV_COO_ALG2 _SPMV_CSR_ALG1 _SPMV_CSR_ALG2 _STATUS_ALLOC_FAILED _STATUS_ARCH_MISMATCH
      _STATUS_EXECUTION_FAILED _STATUS_INSUFFICIENT_RESOURCES _STATUS_INTERNAL_ERROR
      _STATUS_INVALID_VALUE _STATUS_MAPPING_ERROR _STATUS_MATRIX_TYPE_NOT_SUPPORTED
      _STATUS_NOT_INITIALIZED _STATUS_NOT_SUPPORTED _STATUS_SUCCESS _STATUS_ZERO_PIVOT)"},
};

constexpr Library all[] = {
    {"cuBLAS", blas, "hipblas", "cublas", "becomes hipBLAS, which is a package of its own"},
    {"cuFFT", fft, "hipfft", "cufft", "becomes hipFFT, which is a package of its own"},
    {"cuRAND", generators, "hiprand", "curand",
     "becomes hipRAND, which draws other numbers from a seed on AMD's GPUs"},
    {"cuSPARSE", sparse, "hipsparse", "cusparse",
     "becomes hipSPARSE, which is a package of its own"},
    {"Thrust", {}, "", "", "comes from rocThrust on AMD's GPUs, which is a package of its own"},
    {"CUB",
     {},
     "",
     "",
     "becomes hipCUB, which lacks some of CUB, and whose warps are as wide as a wavefront"},
};

} // namespace

llvm::ArrayRef<Library> libraries() { return all; }

} // namespace opencuda::migrate::hip
