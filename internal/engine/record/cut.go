package record

// CutMark is the key that marks what an answer shows only in part. No input has it, so writes refuse it.
const CutMark = "cutDoNotWriteBack"
