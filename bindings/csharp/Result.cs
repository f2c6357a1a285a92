namespace Forkpoint {
    /// <summary>The codes of the C API. Later versions may add some; numbers never change.</summary>
    public enum Result {
        Ok = 0,
        InvalidArgument = 1,
        OutOfOrder = 2,
        NotFound = 4,
        AlreadyExists = 5,
        Io = 6,
        Unsupported = 7,
        Damaged = 8,
        Limit = 9,
        Refused = 10,
        TimedOut = 11,
    }
}
