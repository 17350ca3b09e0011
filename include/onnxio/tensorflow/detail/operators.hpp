#pragma once

#include <algorithm>
#include <iterator>
#include <string_view>

// What a graph does not say of its operators.
namespace onnxio::detail {

/// The operators of TensorFlow 2.19 that declare no output, in byte order.
inline constexpr std::string_view tf_operators_without_output[] = {
    // clang-format off
    "Abort", "AccumulatorApplyGradient", "AccumulatorSetGlobalStep", "Assert", "AssignAddVariableOp",
    "AssignSubVariableOp", "AssignVariableOp", "AssignVariableXlaConcatND", "Attr", "AttrBool",
    "AttrBoolList", "AttrDefault", "AttrEmptyListDefault", "AttrEnum", "AttrEnumList", "AttrFloat",
    "AttrListDefault", "AttrListMin", "AttrListTypeDefault", "AttrMin", "AttrPartialShape",
    "AttrPartialShapeList", "AttrShape", "AttrShapeList", "AttrTypeDefault", "BarrierClose",
    "BarrierInsertMany", "BoostedTreesCreateEnsemble", "BoostedTreesCreateQuantileStreamResource",
    "BoostedTreesDeserializeEnsemble", "BoostedTreesQuantileStreamResourceAddSummaries",
    "BoostedTreesQuantileStreamResourceDeserialize", "BoostedTreesQuantileStreamResourceFlush",
    "BoostedTreesUpdateEnsemble", "BoostedTreesUpdateEnsembleV2", "CalibrationStatisticsSaver",
    "CloseSummaryWriter", "ConfigureTPUEmbedding", "ConnectTPUEmbeddingHosts", "ConstructionFails",
    "ConsumeMutexLock", "ControlTrigger", "CreateSummaryDbWriter", "CreateSummaryFileWriter",
    "DTensorSetGlobalTPUArray", "DatasetToTFRecord", "DefaultAttrs", "DeleteIterator", "DeleteMemoryCache",
    "DeleteMultiDeviceIterator", "DeleteRandomSeedGenerator", "DeleteRpcFutureResource",
    "DeleteSeedGenerator", "DeleteSessionTensor", "DeserializeIterator", "DestroyResourceOp",
    "DisableCopyOnRead", "DistributedSave", "DumpTensor", "DynamicEnqueueTPUEmbeddingArbitraryTensorBatch",
    "DynamicEnqueueTPUEmbeddingRaggedTensorBatch", "EnqueueTPUEmbeddingArbitraryTensorBatch",
    "EnqueueTPUEmbeddingBatch", "EnqueueTPUEmbeddingIntegerBatch", "EnqueueTPUEmbeddingRaggedTensorBatch",
    "EnqueueTPUEmbeddingSparseBatch", "EnqueueTPUEmbeddingSparseTensorBatch",
    "ExperimentalDatasetToTFRecord", "FileSystemSetConfiguration", "FinalizeTPUEmbedding", "FloatInput",
    "FlushSummaryWriter", "FuncAttr", "FuncListAttr", "ImportEvent", "InPolymorphicTwice", "InfeedEnqueue",
    "InfeedEnqueuePrelinearizedBuffer", "InfeedEnqueueTuple", "InitializeTable",
    "InitializeTableFromDataset", "InitializeTableFromTextFile", "InitializeTableFromTextFileV2",
    "InitializeTableV2", "IntInput", "IntInputFloatInput", "ListInput", "LoadAllTPUEmbeddingParameters",
    "LoadTPUEmbeddingADAMParameters", "LoadTPUEmbeddingAdadeltaParameters",
    "LoadTPUEmbeddingAdagradMomentumParameters", "LoadTPUEmbeddingAdagradParameters",
    "LoadTPUEmbeddingCenteredRMSPropParameters", "LoadTPUEmbeddingFTRLParameters",
    "LoadTPUEmbeddingFrequencyEstimatorParameters", "LoadTPUEmbeddingMDLAdagradLightParameters",
    "LoadTPUEmbeddingMomentumParameters", "LoadTPUEmbeddingProximalAdagradParameters",
    "LoadTPUEmbeddingProximalYogiParameters", "LoadTPUEmbeddingRMSPropParameters",
    "LoadTPUEmbeddingStochasticGradientDescentParameters", "LookupTableImport", "LookupTableImportV2",
    "LookupTableInsert", "LookupTableInsertV2", "LookupTableRemoveV2", "MakeIterator", "MapClear",
    "MapStage", "MergeV2Checkpoints", "NInPolymorphicTwice", "NInTwice", "NInTwoTypeVariables", "NIntsIn",
    "NPolymorphicIn", "NPolymorphicRestrictIn", "NegTrain", "NoOp", "None", "Old", "OpWithFutureDefaultAttr",
    "OrderedMapClear", "OrderedMapStage", "OutfeedEnqueue", "OutfeedEnqueueTuple", "PrintV2", "QueueClose",
    "QueueCloseV2", "QueueEnqueue", "QueueEnqueueMany", "QueueEnqueueManyV2", "QueueEnqueueV2",
    "ReaderReset", "ReaderResetV2", "ReaderRestoreState", "ReaderRestoreStateV2", "RefIn",
    "RefInputFloatInput", "RefInputIntInput", "ReservedAttr", "ReservedInput",
    "ResourceAccumulatorApplyGradient", "ResourceAccumulatorSetGlobalStep", "ResourceApplyAdaMax",
    "ResourceApplyAdadelta", "ResourceApplyAdagrad", "ResourceApplyAdagradDA", "ResourceApplyAdagradV2",
    "ResourceApplyAdam", "ResourceApplyAdamWithAmsgrad", "ResourceApplyAddSign",
    "ResourceApplyCenteredRMSProp", "ResourceApplyFtrl", "ResourceApplyFtrlV2",
    "ResourceApplyGradientDescent", "ResourceApplyKerasMomentum", "ResourceApplyMomentum",
    "ResourceApplyPowerSign", "ResourceApplyProximalAdagrad", "ResourceApplyProximalGradientDescent",
    "ResourceApplyRMSProp", "ResourceCreateOp", "ResourceScatterAdd", "ResourceScatterDiv",
    "ResourceScatterMax", "ResourceScatterMin", "ResourceScatterMul", "ResourceScatterNdAdd",
    "ResourceScatterNdMax", "ResourceScatterNdMin", "ResourceScatterNdSub", "ResourceScatterNdUpdate",
    "ResourceScatterSub", "ResourceScatterUpdate", "ResourceSparseApplyAdadelta",
    "ResourceSparseApplyAdagrad", "ResourceSparseApplyAdagradDA", "ResourceSparseApplyAdagradV2",
    "ResourceSparseApplyCenteredRMSProp", "ResourceSparseApplyFtrl", "ResourceSparseApplyFtrlV2",
    "ResourceSparseApplyKerasMomentum", "ResourceSparseApplyMomentum", "ResourceSparseApplyProximalAdagrad",
    "ResourceSparseApplyProximalGradientDescent", "ResourceSparseApplyRMSProp", "ResourceStridedSliceAssign",
    "ResourceUsingOp", "RngSkip", "RpcServerRegister", "RpcServerStart", "Save", "SaveDataset", "SaveSlices",
    "SaveV2", "SdcaShrinkL1", "Send", "SendTPUEmbeddingGradients", "ShutdownDistributedTPU", "SleepOp",
    "SparseAccumulatorApplyGradient", "StackClose", "StackCloseV2", "Stage", "StageClear",
    "StatsAggregatorSetSummaryWriter", "StoreMinibatchStatisticsInFdo", "StringListAttr", "SyncDevice",
    "TPUCompileSucceededAssert", "TPUReplicateMetadata", "TPUReshardVariables", "TensorArrayClose",
    "TensorArrayCloseV2", "TensorArrayCloseV3", "TwoFloatInputs", "TwoIntInputs", "TwoRefsIn", "TypeList",
    "TypeListRestrict", "TypeListTwice", "UpdateTaskIdAndGlobalCoreArray", "WriteAudioSummary", "WriteFile",
    "WriteGraphSummary", "WriteHistogramSummary", "WriteImageSummary", "WriteRawProtoSummary",
    "WriteScalarSummary", "WriteSummary", "XlaSend", "XlaSendTPUEmbeddingGradients",
    "XlaSendTPUEmbeddingGradientsV2", "XlaSendToHost", "_DeviceRetval", "_HostSend", "_NcclBroadcastSend",
    "_NcclReduceSend", "_Retval", "_Send", "_SetGlobalTPUArray", "_ShutdownDistributedTPU",
    "_XlaSendFromHost", "_XlaSendFromHostV2",
    // clang-format on
};

inline bool declares_no_output(std::string_view tf_operator) {
    return std::binary_search(std::begin(tf_operators_without_output), std::end(tf_operators_without_output),
                              tf_operator);
}

}  // namespace onnxio::detail
